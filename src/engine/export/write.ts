import type { DuckDBStructType } from '@duckdb/node-api'
import type { Output, OutputSettings } from '../../contract/recipe.ts'
import { columnType, parquetSchema } from '../formats/parquet/describe.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { type Database, withDatabase } from '../query/database.ts'
import { between, columnAt, quoteName, readParquet, ROW, textForm } from '../query/sql.ts'
import type { ColumnPick } from './columns.ts'
import type { OutputColumn } from './lines.ts'
import { outputValue } from './select.ts'
import { copyToParquet } from './write-parquet.ts'
import { writeText } from './write-text.ts'

/** A table's columns as the output holds them. */
export interface Selected {
  path: string
  from: string
  columns: OutputColumn[]
}

export async function select(
  database: Database,
  table: StoredTable,
  picks: ColumnPick[],
  output: Output,
): Promise<Selected> {
  const path = parquetOf(table)
  const schema = await parquetSchema(database, path)
  const columns = picks.map(({ place, name, within }): OutputColumn => {
    // Unqualified, the name could be taken for that of an output column.
    let [value, stored] = [`source.${columnAt(place)}`, schema[place].type]
    for (const index of within ?? []) {
      value = `struct_extract_at(${value}, ${index + 1})`
      stored = (stored as DuckDBStructType).entryTypes[index]
    }
    const type = within ? columnType(stored) : table.columns[place].type
    const isEmpty = type.kind === 'empty' && !type.listDepth
    return { name, type, value: isEmpty ? 'NULL' : outputValue(value, type, stored, output) }
  })
  return { path, from: readParquet(path, table.columns.length), columns }
}

export function orderOf({ columns }: Selected, { sort = [] }: Pick<OutputSettings, 'sort'>): string[] {
  return sort.flatMap(({ column, descending }) => {
    const { value } = columns.find(({ name }) => name === column)!
    return value === 'NULL' ? [] : `${value} ${descending ? 'DESC' : 'ASC'} NULLS LAST`
  })
}

/** Ties in `order` keep the table's order. */
export function queryOf({ columns, from }: Selected, order: string[] = []): string {
  const values = columns.map(({ name, value }) => `${value} AS ${quoteName(name)}`)
  return `SELECT ${values} FROM ${from}${order.length > 0 ? ` ORDER BY ${order}, source.${ROW}` : ''}`
}

/** Writes some of a table's columns to `path`, as Parquet or text. Gives the number of rows. */
export function writeTable(
  table: StoredTable,
  picks: ColumnPick[],
  output: Output,
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  return withDatabase(folder, async (database) => {
    const selected = await select(database, table, picks, output)
    if (output.format !== 'parquet') return writeText(database, selected, output, path, folder, meter)
    const query = queryOf(selected, orderOf(selected, output))
    return copyToParquet(database, query, table.rows.kept, output.codec, path, meter, output)
  })
}

/** Writes those columns as Parquet for a later step: sorted, or only the first `rows`. Gives their number. */
export function writeInterim(
  table: StoredTable,
  picks: ColumnPick[],
  { sort = [], rows }: Pick<OutputSettings, 'sort'> & { rows?: number },
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  return withDatabase(folder, async (database) => {
    const all = await select(database, table, picks, { path, format: 'parquet', codec: 'snappy' })
    const selected = rows === undefined ? all : { ...all, from: `${all.from} WHERE ${between(0, rows)}` }
    const query = queryOf(selected, orderOf(selected, { sort }))
    const stage = sort.length > 0 ? 'Sorting' : 'Preparing'
    return copyToParquet(database, query, rows ?? table.rows.kept, 'snappy', path, meter, { stage })
  })
}

/** Writes those columns as Parquet of small row groups, with the types that only DuckDB knows as text. */
export function writePlainParquet(
  table: StoredTable,
  picks: ColumnPick[],
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  return withDatabase(folder, async (database) => {
    const schema = await parquetSchema(database, parquetOf(table))
    const values = picks.map(({ place }) => {
      const isForeign = /\b(VARIANT|GEOMETRY|INTERVAL)\b/.test(
        String(schema[place].type).replace(/"[^"]*"/g, ''),
      )
      return isForeign ? textForm(columnAt(place), table.columns[place].type) : columnAt(place)
    })
    const query = `SELECT ${values.join(', ')} FROM ${readParquet(parquetOf(table), schema.length)}`
    return copyToParquet(database, query, table.rows.kept, 'snappy', path, meter, { stage: 'Preparing' })
  })
}
