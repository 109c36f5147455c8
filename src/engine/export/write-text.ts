import { createReadStream, createWriteStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGzip, createZstdCompress } from 'node:zlib'
import type { Output } from '../../contract/recipe.ts'
import type { Meter } from '../jobs/meter.ts'
import { type Database, MAX_QUERIES } from '../query/database.ts'
import { quotePath, quoteText, ROW } from '../query/sql.ts'
import { lineFormat } from './lines.ts'
import type { Selected } from './write.ts'

/** A slice ends at the first row group that takes it past one of these. */
const SLICE_CELLS = 2_000_000
const SLICE_BYTES = 16 << 20
const PIECE = { highWaterMark: 1 << 20, chunkSize: 1 << 20 }
const CODECS = {
  none: () => new PassThrough(PIECE),
  gzip: () => createGzip(PIECE),
  zstd: () => createZstdCompress(PIECE),
}

async function slicesOf(database: Database, table: Selected): Promise<{ from: number; to: number }[]> {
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
 * Writes slices of the table side by side, each on one thread, and joins them. DuckDB could use its own threads, but
 * to keep the order it then holds whole row groups as text, and runs out of memory. Gives the number of rows.
 */
export async function writeText(
  database: Database,
  table: Selected,
  output: Output,
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  await database.rows('SET threads = 1')
  const format = lineFormat(
    output,
    table.columns.map(({ name }) => name),
  )
  const slices = await slicesOf(database, table)
  const rowCount = slices.reduce((sum, { from, to }) => sum + to - from, 0)

  async function writeSlice(index: number): Promise<{ part: string; rows: number }> {
    const { from, to } = slices[index]
    const part = join(folder, `slice-${index}`)
    const line = format.line(table.columns, index === 0 ? `${ROW} = ${from}` : 'false')
    const lines = `SELECT ${line} FROM ${table.from} WHERE ${ROW} >= ${from} AND ${ROW} < ${to}`
    const [[rows]] = await database.rows(
      `COPY (${lines}) TO ${quoteText(part)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE '\\n', COMPRESSION none, USE_TMP_FILE false)`,
    )
    return { part, rows: Number(rows) }
  }

  const underWay: ReturnType<typeof writeSlice>[] = []
  let written = 0
  async function* text(): AsyncGenerator<Buffer> {
    yield Buffer.from(format.start)
    for (let next = 0; next < slices.length || underWay.length > 0;) {
      while (next < slices.length && underWay.length <= Math.min(availableParallelism(), MAX_QUERIES)) {
        underWay.push(writeSlice(next++))
        // Its failure is met when its turn comes.
        underWay.at(-1)!.catch(() => {})
      }
      const { part, rows } = await underWay.shift()!
      const reader = createReadStream(part, PIECE)
      yield* reader
      await rm(part)
      meter.advance('Writing', (written += rows) / rowCount, reader.bytesRead, rows)
    }
    yield Buffer.from(format.end)
  }
  try {
    await pipeline(text, CODECS[output.codec as keyof typeof CODECS](), createWriteStream(path, PIECE))
  } finally {
    await Promise.allSettled(underWay)
  }
  return written
}
