import { statSync } from 'node:fs'
import { join } from 'node:path'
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
async function refuseUnlikeTypes(database: Database, tables: StoredTable[]): Promise<void> {
  const types = new Map<string, string>()
  for (const table of tables) {
    for (const { name, type } of await parquetSchema(database, parquetOf(table))) {
      const known = types.get(name) ?? String(type)
      types.set(name, known)
      if (known === String(type)) continue
      throw new SluiceError(
        'usage',
        `The column ${name} is ${type} in ${parquetOf(table)}, but ${known} in an earlier file.`,
        { advice: 'Convert the files one at a time.' },
      )
    }
  }
}

/** Writes tables, one after the other with their columns matched by name, to `path`. Gives the number of rows. */
export async function writeTables(
  tables: StoredTable[],
  { columns, output }: Recipe,
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  const types = new Map(
    tables.flatMap((table) => table.columns.map(({ sourceName, type }) => [sourceName, type])),
  )
  const chosen = columns ?? [...types.keys()].map((name) => ({ sourceName: name, name }))
  const unknown = chosen.find(({ sourceName }) => !types.has(sourceName))
  if (unknown || chosen.length === 0)
    throw new SluiceError(
      'usage',
      unknown ? `There is no column ${unknown.sourceName}.` : 'No column is chosen.',
    )
  const names = distinctNames(chosen.map(({ name }) => name))
  const selects = tables.map((table) => {
    const places = new Map(table.columns.map(({ sourceName }, index) => [sourceName, columnAt(index)]))
    const values = chosen.map(
      ({ sourceName }, index) =>
        `${places.has(sourceName) ? outputValue(places.get(sourceName)!, types.get(sourceName)!, output) : 'NULL'} AS ${quoteName(names[index])}`,
    )
    return `SELECT ${values.join(', ')} FROM ${readParquet(parquetOf(table), table.columns.length)}`
  })
  const rowCount = tables.reduce((sum, { rows }) => sum + rows.kept, 0)
  const database = await Database.open(join(folder, 'spill'), JOB_MEGABYTES)
  try {
    if (tables.length > 1) await refuseUnlikeTypes(database, tables)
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
        return (
          await connection.run(
            `COPY (${selects.join(' UNION ALL ')}) TO ${quoteText(path)} (${copyOptions(output, names)})`,
          )
        ).rowsChanged
      } finally {
        clearInterval(timer)
      }
    })
  } finally {
    database.close()
  }
}
