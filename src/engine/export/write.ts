import { statSync } from 'node:fs'
import { join } from 'node:path'
import { type DuckDBType, DuckDBTypeId } from '@duckdb/node-api'
import { SluiceError } from '../../contract/errors.ts'
import type { Output, Recipe } from '../../contract/recipe.ts'
import { distinctNames } from '../columns/names.ts'
import { parquetSchema } from '../formats/parquet/describe.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { columnAt, quoteName, quoteText, readParquet } from '../query/sql.ts'
import { neutralised, outputValue } from './select.ts'

const PROGRESS_EVERY_MS = 100
const BYTE_ORDER_MARK = '\ufeff'

function copyOptions({ format, codec, forSpreadsheets }: Output, names: string[]): string {
  // The file is staged under a name of our own already.
  const common = `COMPRESSION ${codec === 'none' ? 'uncompressed' : codec}, USE_TMP_FILE false`
  // A limit in bytes keeps row groups of long text within memory.
  if (format === 'parquet')
    return `FORMAT parquet, ${common}, ROW_GROUP_SIZE_BYTES '32MB', PRESERVE_ORDER true`
  if (format === 'json' || format === 'jsonl') return `FORMAT json, ARRAY ${format === 'json'}, ${common}`
  const delimiter = format === 'csv' ? ',' : '\t'
  const csv = `FORMAT csv, DELIMITER '${delimiter}', ${common}`
  if (!forSpreadsheets) return `${csv}, HEADER true`
  // The mark has to come before the header, so the header is ours too.
  const header = names.map((name) => quoteName(neutralised(name))).join(delimiter)
  return `${csv}, HEADER false, PREFIX ${quoteText(`${BYTE_ORDER_MARK}${header}\n`)}, SUFFIX '\n'`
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

type Chosen = NonNullable<Recipe['columns']>

function chosenColumns(tables: StoredTable[], { columns }: Recipe): Chosen {
  const present = new Set(tables.flatMap((table) => table.columns.map(({ sourceName }) => sourceName)))
  const chosen = columns ?? [...present].map((name) => ({ sourceName: name, name }))
  const unknown = chosen.find(({ sourceName }) => !present.has(sourceName))
  if (unknown || chosen.length === 0)
    throw new SluiceError(
      'usage',
      unknown ? `There is no column ${unknown.sourceName}.` : 'No column is chosen.',
    )
  const names = distinctNames(chosen.map(({ name }) => name))
  return chosen.map(({ sourceName }, index) => ({ sourceName, name: names[index] }))
}

async function selectAll(
  database: Database,
  tables: StoredTable[],
  chosen: Chosen,
  output: Output,
): Promise<string> {
  const schemas = await Promise.all(tables.map((table) => parquetSchema(database, parquetOf(table))))
  refuseUnlikeTypes(tables, schemas)
  const selects = tables.map((table, index) => {
    const values = new Map(
      table.columns.map(({ sourceName, type }, place) => [
        sourceName,
        type.kind === 'empty' && !type.listDepth
          ? 'NULL'
          : outputValue(columnAt(place), type, schemas[index][place].type, output),
      ]),
    )
    const named = chosen.map(
      ({ sourceName, name }) => `${values.get(sourceName) ?? 'NULL'} AS ${quoteName(name)}`,
    )
    return `SELECT ${named.join(', ')} FROM ${readParquet(parquetOf(table), table.columns.length)}`
  })
  return selects.join(' UNION ALL ')
}

/** Writes tables, one after the other with their columns matched by name, to `path`. Gives the number of rows. */
export async function writeTables(
  tables: StoredTable[],
  recipe: Recipe,
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  const { output } = recipe
  const chosen = chosenColumns(tables, recipe)
  const names = chosen.map(({ name }) => name)
  const rowCount = tables.reduce((sum, { rows }) => sum + rows.kept, 0)
  const database = await Database.open(join(folder, 'spill'), JOB_MEGABYTES)
  try {
    const query = await selectAll(database, tables, chosen, output)
    return await database.use(async (connection) => {
      await connection.run(
        `SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET progress_bar_time = 0`,
      )
      if (output.format === 'parquet') await connection.run('SET preserve_insertion_order = false')
      let [bytes, rows] = [0, 0]
      const timer = setInterval(() => {
        const fraction = Math.max(0, connection.progress.percentage) / 100
        const [nowBytes, nowRows] = [
          statSync(path, { throwIfNoEntry: false })?.size ?? 0,
          Math.round(fraction * rowCount),
        ]
        meter.advance('Writing', fraction, nowBytes - bytes, nowRows - rows)
        ;[bytes, rows] = [nowBytes, nowRows]
      }, PROGRESS_EVERY_MS)
      try {
        return (await connection.run(`COPY (${query}) TO ${quoteText(path)} (${copyOptions(output, names)})`))
          .rowsChanged
      } finally {
        clearInterval(timer)
      }
    })
  } finally {
    database.close()
  }
}
