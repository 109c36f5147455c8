import { SMALL_TYPED_BYTES, takeEarlyPool, type WorkerName } from './early-pool.ts'
import { inlinePoolOf } from './inline-pool.ts'
import type { lineTasks } from './line-tasks.ts'
import { type Pool, poolOf } from './pool.ts'
import type { Tasks } from './serve.ts'
import type { typedTasks } from './typed-tasks.ts'

export type TypedPool = Pool<typeof typedTasks>

function poolFor<Table extends Tasks>(
  bytes: number,
  worker: WorkerName,
  load: () => Promise<Table>,
): Pool<Table> {
  return bytes < SMALL_TYPED_BYTES ? inlinePoolOf(load) : (takeEarlyPool(worker) ?? poolOf(worker))
}

export function typedPool(bytes: number): TypedPool {
  return poolFor(bytes, 'typed-worker', async () => (await import('./typed-tasks.ts')).typedTasks)
}

export function linesPool(bytes: number): Pool<typeof lineTasks> {
  return poolFor(bytes, 'lines-worker', async () => (await import('./line-tasks.ts')).lineTasks)
}
