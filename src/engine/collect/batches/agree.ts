import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { type DuckDBType, DuckDBTypeId as Id, VARCHAR } from '@duckdb/node-api'
import { type ColumnType, isNumeric, isTemporal, typeLabel } from '../../../contract/columns.ts'
import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { type ColumnOptions, mergeReadOptions, type ReadOptions } from '../../../contract/recipe.ts'
import { tooManyColumns } from '../../columns/limit.ts'
import { copyToParquet } from '../../export/write-parquet.ts'
import { commonType } from '../../formats/parquet/common-type.ts'
import { columnType, parquetSchema } from '../../formats/parquet/describe.ts'
import { ingest } from '../../ingest/ingest.ts'
import { parquetOf, type StoredTable } from '../../ingest/table.ts'
import { Meter } from '../../jobs/meter.ts'
import type { Database } from '../../query/database.ts'
import { columnAt, quoteName, readParquet, withLeadingZero } from '../../query/sql.ts'
import type { BatchInput } from './input.ts'

type Schema = { name: string; type: DuckDBType }[]

export interface Agreed {
  table: StoredTable
  /** What differs from the earlier batches. */
  changes: Notice[]
  /** Parquet with the table's columns and no rows. Absent if they are as they were. */
  outline?: string
}

export interface Agreement {
  database: Database
  folder: string
  /** The outline of the earlier batches, if there were any. */
  outline?: string
  /** The sink cannot change a column's type. */
  isFixed: boolean
}

const keyOf = ({ name }: { name: string }): string => name.toLowerCase()
const isEmpty = (type: DuckDBType): boolean => type.typeId === Id.SQLNULL
const isChosen = (options: ColumnOptions = {}): boolean =>
  Boolean(options.readAs ?? options.dateFormat ?? options.timeZone)
const labelOf = (type: DuckDBType): string =>
  columnType(type).kind === 'nested' ? String(type) : typeLabel(columnType(type))

/** Numbers, or times that both have or both lack a zone, in lists of one depth. */
function areAkin(
  { listDepth, ...first }: ColumnType,
  { listDepth: otherDepth, ...second }: ColumnType,
): boolean {
  if (listDepth !== otherDepth || (first.kind === 'instant') !== (second.kind === 'instant')) return false
  return [isNumeric, isTemporal].some((isOfFamily) => isOfFamily(first) && isOfFamily(second))
}

/** Through text, since a cast from a float goes by its bits and not by its digits. */
const cast = (value: string, type: DuckDBType): string => `TRY_CAST(${value}::VARCHAR AS ${type})`

/** Values that do not fit a type that the user chose are set aside with their rows. */
function withTexts(options: ReadOptions, texts: string[]): ReadOptions {
  const own = Object.entries(options.columns ?? {}).filter(([, column]) => isChosen(column))
  const columns = Object.fromEntries([
    ...texts.map((name) => [name, { readAs: 'text' }]),
    ...own.map(([name, column]) => [name, { misfits: column.misfits ?? 'set-aside' }]),
  ])
  return mergeReadOptions(options, { columns })
}

/**
 * Reads a batch so that it has the columns and types of those before it. A column widens only if it must, and one
 * that becomes or was text is read from the source's own text, so that `1.50` stays `1.50`.
 */
export async function readAgreeing(
  input: BatchInput,
  { database, folder, outline, isFixed }: Agreement,
): Promise<Agreed> {
  const known: Schema = outline ? await parquetSchema(database, outline) : []
  const earlier = new Map(known.map((column) => [keyOf(column), column.type]))
  const isTextual = ({ layout }: StoredTable): boolean => ['delimited', 'json', 'xml'].includes(layout.format)

  async function read(texts: string[]): Promise<[StoredTable, Schema]> {
    const within = await mkdtemp(join(folder, 'table-'))
    const options = withTexts(input.options, texts)
    const ingested = await ingest({
      sources: input.sources,
      options,
      folder: within,
      meter: new Meter(),
      countValues: false,
    })
    const table = { ...ingested.table, folder: within }
    const schema = await parquetSchema(database, parquetOf(table))
    return [table, schema.map(({ type }, place) => ({ name: table.columns[place].sourceName, type }))]
  }

  let [table, found] = await read([])
  async function typeFor({ name, type }: Schema[0], place: number): Promise<DuckDBType> {
    const before = earlier.get(keyOf({ name }))
    if (!before || isChosen(input.options.columns?.[name])) return type
    const common = commonType(before, type)
    if (common || !areAkin(columnType(before), columnType(type))) return common ?? VARCHAR
    const value = columnAt(place)
    const from = readParquet(parquetOf(table), found.length)
    const changed = `SELECT 1 FROM ${from} WHERE ${cast(cast(value, before), type)} IS DISTINCT FROM ${value} LIMIT 1`
    return (await database.rows(changed)).length > 0 ? type : before
  }
  const types = new Map(
    await Promise.all(
      found.map(async (column, place) => [keyOf(column), await typeFor(column, place)] as const),
    ),
  )
  const texts = found.filter(({ name, type }, place) => {
    if (types.get(keyOf({ name }))!.typeId !== Id.VARCHAR || type.typeId === Id.VARCHAR) return false
    return !isEmpty(type) || (isTextual(table) && table.columns[place].missingMarkers.length > 0)
  })
  if (texts.length > 0) [table, found] = await read(texts.map(({ name }) => name))

  const added = found.filter((column) => !earlier.has(keyOf(column)))
  const columns = [...known, ...added].map(({ name, type }) => {
    const agreed = types.get(keyOf({ name })) ?? type
    // A table needs a type for every column from its first row on.
    return { name, type: isFixed && isEmpty(agreed) ? VARCHAR : agreed }
  })
  if (columns.length > LIMITS.columns) throw tooManyColumns()
  const widened = known.flatMap(({ name, type }, place) => {
    const now = columns[place].type
    return String(now) === String(type) ? [] : [{ name, before: type, now }]
  })
  const retyped = widened.filter(({ before }) => !isEmpty(before))
  const misfit = isFixed && retyped.find(({ name }) => !isChosen(input.options.columns?.[name]))
  if (misfit)
    throw new SluiceError(
      'misfit',
      `${misfit.name} is ${labelOf(misfit.before)} in the table, and this needs ${labelOf(misfit.now)}.`,
      {
        advice: 'Alter the table, give the column that type in the collector, and try again.',
      },
    )

  const places = new Map(found.map((column, place) => [keyOf(column), place]))
  const values = columns.map(({ name, type }) => {
    const place = places.get(keyOf({ name }))
    if (isEmpty(type)) return 'NULL'
    if (place === undefined) return `NULL::${type}`
    const own = found[place].type
    return commonType(type, own)
      ? `${columnAt(place)}::${type}`
      : cast(withLeadingZero(columnAt(place), columnType(own)), type)
  })
  const query = `SELECT ${values.map((value, place) => `${value} AS ${quoteName(columns[place].name)}`)} FROM ${readParquet(parquetOf(table), found.length)}`
  async function write(name: string, select: string): Promise<string> {
    await copyToParquet(database, select, table.rows.kept, 'zstd', join(folder, name), new Meter())
    return join(folder, name)
  }
  const describe = (schema: Schema): string =>
    JSON.stringify(schema.map(({ name, type }) => [name, String(type)]))
  const changes = retyped.map(({ name, before, now }): Notice => ({
    level: 'warning',
    column: name,
    message: `${name} is ${labelOf(now)} from this part on, so that every value is kept. Earlier parts have it as ${labelOf(before)}.`,
  }))
  if (outline && added.length > 0)
    changes.push({
      level: 'info',
      message: 'There are new columns, which earlier parts lack.',
      examples: added.slice(0, 20).map(({ name }) => name),
    })
  return {
    table:
      describe(columns) === describe(found)
        ? table
        : {
            ...table,
            inPlace: await write('agreed.parquet', query),
            layout: { format: 'parquet', compression: [], settings: {} },
            columns: columns.map(({ name, type }) => ({
              name,
              sourceName: name,
              type: columnType(type),
              reason: '',
              examples: [],
              missingMarkers: [],
            })),
          },
    changes,
    outline:
      describe(columns) === describe(known)
        ? undefined
        : await write('new-outline.parquet', `${query} LIMIT 0`),
  }
}
