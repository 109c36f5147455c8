import { createRequire } from 'node:module'
import { extname } from 'node:path'
import { fromFailure } from '../../contract/errors.ts'
import { usableCores } from './cores.ts'
import { inlinePoolOf } from './inline-pool.ts'
import type { Outcome, Tasks } from './serve.ts'
import type { tasks } from './tasks.ts'

/** Runs tasks. Large inputs and outputs belong in shared buffers, since everything else is copied. */
export interface Pool<Table extends Tasks = typeof tasks> {
  /** How many tasks run at once. */
  readonly size: number
  run<Name extends keyof Table & string>(
    name: Name,
    input: Parameters<Table[Name]>[0],
  ): Promise<Awaited<ReturnType<Table[Name]>>>
  close(): Promise<void>
}

/** More threads than this wait on the one that reads and writes. */
const MAX_THREADS = 12
/** For a thread's new objects. On a very wide table V8 would take 150 MB more, and be no quicker. */
const YOUNG_MEGABYTES = 24

export const inlinePool: Pool = inlinePoolOf(async () => (await import('./tasks.ts')).tasks)

export function threadPool(size?: number, startAtOnce = true): Pool {
  return poolOf('worker', size, startAtOnce)
}

/** `worker` names the file, beside this one, that serves the tasks. */
export function poolOf<Table extends Tasks>(
  worker: string,
  size = Math.min(usableCores(), MAX_THREADS),
  startAtOnce = true,
): Pool<Table> {
  // A small job starts no threads, and would feel the time that this takes to load.
  const { Piscina }: typeof import('piscina') = createRequire(import.meta.url)('piscina')
  const piscina = new Piscina({
    filename: new URL(`./${worker}${extname(import.meta.url)}`, import.meta.url).href,
    minThreads: startAtOnce ? size : 0,
    maxThreads: size,
    recordTiming: false,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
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
