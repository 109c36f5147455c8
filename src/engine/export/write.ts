import { join } from 'node:path'
import { type DuckDBType, DuckDBTypeId } from '@duckdb/node-api'
import { SluiceError } from '../../contract/errors.ts'
import type { Output } from '../../contract/recipe.ts'

import { parquetSchema } from '../formats/parquet/describe.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { columnAt, readParquet } from '../query/sql.ts'
import type { Chosen } from './columns.ts'
import type { OutputColumn } from './lines.ts'
import { outputValue } from './select.ts'
import { writeParquet } from './write-parquet.ts'
import { writeText } from './write-text.ts'

/** One table's share of the output. */
export interface Selected {
  path: string
  from: string
  rowCount: number
  columns: OutputColumn[]
}

/** DuckDB would merge unlike types by casting, and lose digits. */
function refuseUnlikeTypes(tables: StoredTable[], schemas: { name: string; type: DuckDBType }[][]): void {
  const types = new Map<string, string>()
  schemas.forEach((schema, index) => {
    for (const { name, type } of schema.filter(({ type }) => type.typeId !== DuckDBTypeId.SQLNULL)) {
      const known = types.get(name) ?? String(type)
      types.set(name, known)
      if (known === String(type)) continue
      const message = `The column ${name} is ${type} in ${parquetOf(tables[index])}, but ${known} in an earlier file.`
      throw new SluiceError('usage', message, { advice: 'Convert the files one at a time.' })
    }
  })
}

async function selectAll(
  database: Database,
  tables: StoredTable[],
  chosen: Chosen,
  output: Output,
): Promise<Selected[]> {
  const schemas = await Promise.all(tables.map((table) => parquetSchema(database, parquetOf(table))))
  refuseUnlikeTypes(tables, schemas)
  return tables.map((table, index) => {
    const places = new Map(table.columns.map(({ sourceName }, place) => [sourceName, place]))
    const columns = chosen.map(({ sourceName, name }): OutputColumn => {
      const place = places.get(sourceName) ?? -1
      const type = table.columns[place]?.type ?? { kind: 'empty' }
      const isEmpty = type.kind === 'empty' && !type.listDepth
      return {
        name,
        type,
        value: isEmpty ? 'NULL' : outputValue(columnAt(place), type, schemas[index][place].type, output),
      }
    })
    const path = parquetOf(table)
    return { path, from: readParquet(path, table.columns.length), rowCount: table.rows.kept, columns }
  })
}

/** Writes tables, one after the other with their columns matched by name, to `path`. Gives the number of rows. */
export async function writeTables(
  tables: StoredTable[],
  chosen: Chosen,
  output: Output,
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  const database = await Database.open(join(folder, 'spill'), JOB_MEGABYTES)
  try {
    const selected = await selectAll(database, tables, chosen, output)
    return await (output.format === 'parquet'
      ? writeParquet(database, selected, output, path, meter)
      : writeText(database, selected, output, path, folder, meter))
  } finally {
    database.close()
  }
}
