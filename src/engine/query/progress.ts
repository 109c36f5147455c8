import type { DuckDBConnection } from '@duckdb/node-api'

const PROGRESS_EVERY_MS = 100

/** Runs a statement, and meanwhile tells how far DuckDB has got. Gives the number of rows written. */
export async function runWithProgress(
  connection: DuckDBConnection,
  sql: string,
  tell: (fraction: number) => void,
): Promise<number> {
  // In this order, or DuckDB draws a bar on standard output.
  await connection.run(
    'SET enable_progress_bar_print = false; SET enable_progress_bar = true; SET progress_bar_time = 0',
  )
  const timer = setInterval(() => tell(Math.max(0, connection.progress.percentage) / 100), PROGRESS_EVERY_MS)
  try {
    return (await connection.run(sql)).rowsChanged
  } finally {
    clearInterval(timer)
  }
}
