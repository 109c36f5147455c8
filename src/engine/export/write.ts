import { join } from 'node:path'
import type { Output } from '../../contract/recipe.ts'
import { parquetSchema } from '../formats/parquet/describe.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { columnAt, quoteName, readParquet, textForm } from '../query/sql.ts'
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

async function select(
  database: Database,
  table: StoredTable,
  picks: ColumnPick[],
  output: Output,
): Promise<Selected> {
  const path = parquetOf(table)
  const schema = await parquetSchema(database, path)
  const columns = picks.map(({ place, name }): OutputColumn => {
    const { type } = table.columns[place]
    const isEmpty = type.kind === 'empty' && !type.listDepth
    return {
      name,
      type,
      value: isEmpty ? 'NULL' : outputValue(columnAt(place), type, schema[place].type, output),
    }
  })
  return { path, from: readParquet(path, table.columns.length), columns }
}

/** Writes some of a table's columns to `path`. Gives the number of rows. */
export async function writeTable(
  table: StoredTable,
  picks: ColumnPick[],
  output: Output,
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  const database = await Database.open(join(folder, 'spill'), JOB_MEGABYTES)
  try {
    const selected = await select(database, table, picks, output)
    if (output.format !== 'parquet') return await writeText(database, selected, output, path, folder, meter)
    const values = selected.columns.map(({ name, value }) => `${value} AS ${quoteName(name)}`)
    const query = `SELECT ${values.join(', ')} FROM ${selected.from}`
    return await copyToParquet(database, query, table.rows.kept, output.codec, path, meter)
  } finally {
    database.close()
  }
}

/** Writes those columns as Parquet of small row groups, with the types that only DuckDB knows as text. */
export async function writePlainParquet(
  table: StoredTable,
  picks: ColumnPick[],
  path: string,
  folder: string,
  meter: Meter,
): Promise<void> {
  const database = await Database.open(join(folder, 'spill'), JOB_MEGABYTES)
  try {
    const schema = await parquetSchema(database, parquetOf(table))
    const values = picks.map(({ place }) => {
      const isForeign = /\b(VARIANT|GEOMETRY|INTERVAL)\b/.test(
        String(schema[place].type).replace(/"[^"]*"/g, ''),
      )
      return isForeign ? textForm(columnAt(place), table.columns[place].type) : columnAt(place)
    })
    const query = `SELECT ${values.join(', ')} FROM ${readParquet(parquetOf(table), schema.length)}`
    await copyToParquet(database, query, table.rows.kept, 'snappy', path, meter)
  } finally {
    database.close()
  }
}
