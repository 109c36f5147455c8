import { createReadStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type Database, MAX_QUERIES } from '../query/database.ts'
import { quotePath, quoteText, ROW } from '../query/sql.ts'
import { usableCores } from '../threads/cores.ts'

/** A slice ends at the first row group that takes it past one of these. */
const SLICE_CELLS = 2_000_000
const SLICE_BYTES = 16 << 20

interface Sliced {
  path: string
  from: string
  columns: unknown[]
}

async function slicesOf(database: Database, table: Sliced): Promise<{ from: number; to: number }[]> {
  const groups = await database.rows(
    `SELECT any_value(row_group_num_rows), sum(total_uncompressed_size) FROM parquet_metadata(${quotePath(table.path)}) GROUP BY row_group_id ORDER BY row_group_id`,
  )
  const slices = []
  let [from, to, bytes] = [0, 0, 0]
  for (const [index, [rows, size]] of groups.entries()) {
    to += Number(rows)
    bytes += Number(size)
    if (
      to === from ||
      (index < groups.length - 1 && (to - from) * table.columns.length < SLICE_CELLS && bytes < SLICE_BYTES)
    )
      continue
    slices.push({ from, to })
    ;[from, bytes] = [to, 0]
  }
  return slices
}

/**
 * A line for each row. Writes slices of the table side by side, each on one thread, and joins them. DuckDB could use
 * its own threads, but to keep the order it then holds whole row groups as text, and runs out of memory.
 */
export async function* textSlices(
  database: Database,
  table: Sliced,
  line: (isFirst: string) => string,
  folder: string,
  onSlice: (done: { rows: number; bytes: number; fraction: number }) => void,
): AsyncGenerator<Buffer> {
  await database.rows('SET threads = 1')
  const slices = await slicesOf(database, table)

  async function writeSlice(index: number): Promise<{ part: string; rows: number; fraction: number }> {
    const { from, to } = slices[index]
    const part = join(folder, `slice-${index}`)
    const lines = `SELECT ${line(index === 0 ? `${ROW} = ${from}` : 'false')} FROM ${table.from} WHERE ${ROW} >= ${from} AND ${ROW} < ${to}`
    const [[rows]] = await database.rows(
      `COPY (${lines}) TO ${quoteText(part)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE '\\n', COMPRESSION none, USE_TMP_FILE false)`,
    )
    return { part, rows: Number(rows), fraction: to / slices.at(-1)!.to }
  }

  const underWay: ReturnType<typeof writeSlice>[] = []
  try {
    for (let next = 0; next < slices.length || underWay.length > 0;) {
      while (next < slices.length && underWay.length <= Math.min(usableCores(), MAX_QUERIES)) {
        underWay.push(writeSlice(next++))
        // Its failure is met when its turn comes.
        underWay.at(-1)!.catch(() => {})
      }
      const { part, ...done } = await underWay.shift()!
      const reader = createReadStream(part, { highWaterMark: 1 << 20 })
      yield* reader
      await rm(part)
      onSlice({ ...done, bytes: reader.bytesRead })
    }
  } finally {
    await Promise.allSettled(underWay)
  }
}
