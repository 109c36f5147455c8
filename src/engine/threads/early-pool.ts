import { type Pool, poolOf } from './pool.ts'
import type { Tasks } from './serve.ts'

export type WorkerName = 'worker' | 'typed-worker' | 'lines-worker'

/** Less text than this is read before threads could start and warm up. */
export const SMALL_BYTES = 8 << 20
/** The same for a packed, typed file. */
export const SMALL_TYPED_BYTES = 2 << 20

const early = new Map<WorkerName, Pool<never>>()

/** Starts threads while other code loads. They end with the scope, unless taken. */
export function startThreads(worker: WorkerName): AsyncDisposable {
  if (!early.has(worker)) early.set(worker, poolOf(worker))
  return { [Symbol.asyncDispose]: async () => takeEarlyPool(worker)?.close() }
}

export function takeEarlyPool<Table extends Tasks>(worker: WorkerName): Pool<Table> | undefined {
  const pool = early.get(worker)
  early.delete(worker)
  return pool as Pool<Table> | undefined
}
