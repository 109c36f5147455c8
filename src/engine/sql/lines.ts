import type { DuckDBBlobVector, DuckDBDataChunk } from '@duckdb/node-api'
import type { ColumnType } from '../../contract/columns.ts'
import type { Output, OutputFormat } from '../../contract/recipe.ts'
import { lineFormat, type OutputColumn } from '../export/lines.ts'
import { outputValue } from '../export/select.ts'
import { columnType } from '../formats/parquet/describe.ts'
import type { BoundQuery } from './bound-query.ts'

const outputOf = (format: OutputFormat): Output => ({ path: '', format, codec: 'none' })

/** With each value as Convert spells it. */
async function spelledColumns(query: BoundQuery, format: OutputFormat): Promise<OutputColumn[]> {
  const types = await query.types()
  return query.columns.map(({ name, value }, place) => {
    const type = columnType(types[place])
    return { name, type, value: outputValue(value, type, types[place], outputOf(format)) }
  })
}

/** The query waits for `take`, so a slow reader costs no memory. */
function stream(
  query: BoundQuery,
  values: string[],
  take: (chunk: DuckDBDataChunk) => Promise<void>,
): Promise<void> {
  return query.use(async (connection) => {
    for await (const chunk of await connection.stream(`SELECT ${values} FROM ${query.from}`))
      await take(chunk)
  })
}

/** Hands over the result as text, as it is found. */
export async function streamLines(
  query: BoundQuery,
  format: 'csv' | 'tsv' | 'jsonl',
  write: (bytes: Uint8Array) => Promise<void>,
): Promise<void> {
  const names = query.columns.map(({ name }) => name)
  const { start, line } = lineFormat(outputOf(format), names)
  // Held back, so that a query which fails at once prints nothing.
  let pending: Uint8Array[] = [Buffer.from(start)]
  await stream(
    query,
    [`encode(${line(await spelledColumns(query, format), 'false')} || chr(10))`],
    (chunk) => {
      const lines = chunk.getColumnVector(0) as DuckDBBlobVector
      for (let row = 0; row < lines.itemCount; row++) pending.push(lines.getItem(row)!.bytes)
      const bytes = Buffer.concat(pending)
      pending = []
      return write(bytes)
    },
  )
  await write(Buffer.concat(pending))
}

/** Hands over the result's cells, some rows at a time, and at least once. */
export async function streamCells(
  query: BoundQuery,
  take: (rows: (string | null)[][], types: ColumnType[]) => Promise<void>,
): Promise<void> {
  const columns = await spelledColumns(query, 'csv')
  const types = columns.map(({ type }) => type)
  await stream(
    query,
    columns.map(({ value }) => `(${value})::VARCHAR`),
    (chunk) => take(chunk.getRows() as (string | null)[][], types),
  )
  await take([], types)
}
