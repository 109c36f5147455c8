import { availableParallelism } from 'node:os'
import { Piscina } from 'piscina'
import { fromFailure } from '../../contract/errors.ts'
import { type TaskInput, type TaskName, type TaskOutput, tasks } from './tasks.ts'
import type { Outcome } from './worker.ts'

/** Runs tasks. Large inputs and outputs belong in shared buffers, since everything else is copied. */
export interface Pool {
  /** How many tasks run at once. */
  readonly size: number
  run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>>
  close(): Promise<void>
}

/** Runs tasks on the calling thread: for work too small to repay starting threads. */
export const inlinePool: Pool = {
  size: 1,
  run: async (name, input) => tasks[name](input as never) as never,
  close: async () => {},
}

/** More threads than this wait on the one that reads and writes. */
const MAX_THREADS = 12
const WORKER = new URL(import.meta.url.endsWith('.ts') ? './worker.ts' : './worker.js', import.meta.url)

export function threadPool(
  size: number = Math.min(availableParallelism(), MAX_THREADS),
  startAtOnce = true,
): Pool {
  const piscina = new Piscina({
    filename: WORKER.href,
    minThreads: startAtOnce ? size : 0,
    maxThreads: size,
    recordTiming: false,
    idleTimeout: Infinity,
  })
  return {
    size,
    async run(name, input) {
      const outcome: Outcome = await piscina.run({ name, input })
      if ('failure' in outcome) throw fromFailure(outcome.failure)
      return outcome.value as never
    },
    close: () => piscina.destroy(),
  }
}
