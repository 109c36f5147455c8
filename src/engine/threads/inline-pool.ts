import type { Pool } from './pool.ts'
import { tasks } from './tasks.ts'

/** Runs tasks on the calling thread: for work too small to repay starting threads. */
export const inlinePool: Pool = {
  size: 1,
  run: async (name, input) => tasks[name](input as never) as never,
  close: async () => {},
}
