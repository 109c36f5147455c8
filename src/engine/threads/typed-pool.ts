import { SMALL_TYPED_BYTES, takeEarlyPool } from './early-pool.ts'
import { inlinePoolOf } from './inline-pool.ts'
import { type Pool, poolOf } from './pool.ts'
import { typedTasks } from './typed-tasks.ts'

export type TypedPool = Pool<typeof typedTasks>

export function typedPool(bytes: number): TypedPool {
  return bytes < SMALL_TYPED_BYTES
    ? inlinePoolOf(() => typedTasks)
    : (takeEarlyPool() ?? poolOf('typed-worker'))
}
