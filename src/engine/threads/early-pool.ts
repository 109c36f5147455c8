import { type Pool, poolOf } from './pool.ts'
import type { Tasks } from './serve.ts'

/** Less than this of a packed, typed file is read before threads could start and warm up. */
export const SMALL_TYPED_BYTES = 2 << 20

let early: Pool<never> | undefined

/** Starts the threads for typed formats while other code loads. They end with the scope, unless taken. */
export function startTypedThreads(): AsyncDisposable {
  early ??= poolOf('typed-worker')
  return { [Symbol.asyncDispose]: async () => takeEarlyPool()?.close() }
}

export function takeEarlyPool<Table extends Tasks>(): Pool<Table> | undefined {
  const pool = early
  early = undefined
  return pool as Pool<Table> | undefined
}
