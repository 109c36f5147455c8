import type { Pool } from './pool.ts'
import type { Tasks } from './serve.ts'
import { tasks } from './tasks.ts'

/** Runs tasks on the calling thread: for work too small to repay starting threads. They are fetched late, as some use this pool. */
export function inlinePoolOf<Table extends Tasks>(table: () => Table): Pool<Table> {
  return {
    size: 1,
    run: async (name, input) => table()[name](input as never) as never,
    close: async () => {},
  }
}

export const inlinePool: Pool = inlinePoolOf(() => tasks)
