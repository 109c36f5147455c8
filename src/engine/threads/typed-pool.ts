import { inlinePoolOf } from './inline-pool.ts'
import { type Pool, poolOf } from './pool.ts'
import { typedTasks } from './typed-tasks.ts'

/** Less than this of a packed, typed file is read before threads could start and warm up. */
const SMALL_BYTES = 2 << 20

export type TypedPool = Pool<typeof typedTasks>

export function typedPool(bytes: number): TypedPool {
  return bytes < SMALL_BYTES ? inlinePoolOf(() => typedTasks) : poolOf('typed-worker')
}
