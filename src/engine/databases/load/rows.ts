import { join } from 'node:path'
import { childrenOf, type Field } from '../../../contract/data-type.ts'
import { fieldsOfTable } from '../../export/fields.ts'
import { outputValue } from '../../export/select.ts'
import { parquetSchema } from '../../formats/parquet/describe.ts'
import { parquetOf, type StoredTable } from '../../ingest/table.ts'
import type { Facts } from '../../inspect/narrow.ts'
import { Database, JOB_MEGABYTES } from '../../query/database.ts'
import { columnAt, readParquet } from '../../query/sql.ts'
import { type Given, plainText } from './fit.ts'

/** DuckDB is slow to plan a query of thousands. */
const AGGREGATES_AT_ONCE = 400

export type GivenColumn = Field & Given

/** The rows to load, open for queries. */
export interface Rows extends Disposable {
  table: StoredTable
  database: Database
  path: string
  from: string
  count: number
  columns: GivenColumn[]
  /** For temporary files. */
  folder: string
  signal?: AbortSignal
}

export async function openRows(table: StoredTable, folder: string, signal?: AbortSignal): Promise<Rows> {
  const path = parquetOf(table)
  using opened = new DisposableStack()
  const database = opened.adopt(await Database.open(join(folder, 'spill'), JOB_MEGABYTES), (own) =>
    own.close(),
  )
  const schema = await parquetSchema(database, path)
  const columns = fieldsOfTable(table).map(({ name, type }, place): GivenColumn => {
    const { type: shown } = table.columns[place]
    const value = `source.${columnAt(place)}`
    const spelled = outputValue(value, shown, schema[place].type, { path, format: 'csv', codec: 'none' })
    return { name, type, value, text: plainText(`(${spelled})`, type) }
  })
  const kept = opened.move()
  const from = readParquet(path, columns.length)
  return {
    table,
    database,
    path,
    from,
    count: table.rows.kept,
    columns,
    folder,
    signal,
    [Symbol.dispose]: () => kept.dispose(),
  }
}

/** Each one's result over all rows, as text. */
export async function aggregated(
  { database, from, signal }: Rows,
  aggregates: string[],
): Promise<(string | null)[]> {
  const results: (string | null)[] = []
  for (let first = 0; first < aggregates.length; first += AGGREGATES_AT_ONCE) {
    const some = aggregates.slice(first, first + AGGREGATES_AT_ONCE).map((each) => `(${each})::VARCHAR`)
    const [row] = await database.rows(`SELECT ${some} FROM ${from}`, signal)
    results.push(...(row as (string | null)[]))
  }
  return results
}

/** What the narrowest types depend on. */
export async function factsOf(rows: Rows): Promise<Facts[]> {
  const aggregates = rows.columns.map(({ value, type, text }) => {
    const isOrdered = !['text', 'binary', 'null'].includes(type.kind) && childrenOf(type).length === 0
    return [
      `count(${value})`,
      ...(isOrdered ? [`min(${value})`, `max(${value})`] : ['NULL', 'NULL']),
      ...(type.kind === 'text'
        ? [`max(length(${text}))`, `approx_count_distinct(${text})`]
        : ['NULL', 'NULL']),
    ]
  })
  const results = await aggregated(rows, aggregates.flat())
  return aggregates.map(({ length }, place) => {
    const [count, min, max, longest, distinct] = results.slice(length * place, length * (place + 1))
    return {
      count: Number(count),
      isFilled: Number(count) === rows.count,
      isFinite: false,
      min,
      max,
      longest: longest === null ? null : Number(longest),
      distinct: Number(distinct),
    }
  })
}
