import { availableParallelism } from 'node:os'
import { Piscina } from 'piscina'
import { fromFailure } from '../../contract/errors.ts'
import type { TaskInput, TaskName, TaskOutput } from './tasks.ts'
import type { Outcome } from './worker.ts'

export { inlinePool } from './inline-pool.ts'

/** Runs tasks. Large inputs and outputs belong in shared buffers, since everything else is copied. */
export interface Pool {
  /** How many tasks run at once. */
  readonly size: number
  run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>>
  close(): Promise<void>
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
