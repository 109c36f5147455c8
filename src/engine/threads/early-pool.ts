import { type Pool, poolOf } from './pool.ts'
import type { Tasks } from './serve.ts'

export type TypedWorker = 'typed-worker' | 'lines-worker'

/** Less than this of a packed, typed file is read before threads could start and warm up. */
export const SMALL_TYPED_BYTES = 2 << 20

const early = new Map<TypedWorker, Pool<never>>()

/** Starts the threads that write a format while other code loads. They end with the scope, unless taken. */
export function startTypedThreads(worker: TypedWorker): AsyncDisposable {
  if (!early.has(worker)) early.set(worker, poolOf(worker))
  return { [Symbol.asyncDispose]: async () => takeEarlyPool(worker)?.close() }
}

export function takeEarlyPool<Table extends Tasks>(worker: TypedWorker): Pool<Table> | undefined {
  const pool = early.get(worker)
  early.delete(worker)
  return pool as Pool<Table> | undefined
}
