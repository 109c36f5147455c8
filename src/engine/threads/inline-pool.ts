import type { Pool } from './pool.ts'
import type { Tasks } from './serve.ts'

/** Runs tasks on the calling thread: for work too small to repay starting threads. Their code is loaded when the first one runs. */
export function inlinePoolOf<Table extends Tasks>(table: () => Promise<Table>): Pool<Table> {
  return {
    size: 1,
    run: async (name, input) => (await table())[name](input as never) as never,
    close: async () => {},
  }
}
