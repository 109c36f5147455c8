import { join } from 'node:path'
import { SluiceError } from '../../../contract/errors.ts'
import { DEFAULT_OVERLAP, type Incremental, type SourceColumn } from '../../../contract/feeds/import.ts'
import { copyToParquet } from '../../export/write-parquet.ts'
import type { Meter } from '../../jobs/meter.ts'
import type { Database } from '../../query/database.ts'
import { columnAt, quoteName, quoteText, readParquet } from '../../query/sql.ts'
import { DAY_SECONDS } from '../selection.ts'
import { type Census, censusOf, lateRows, latestOf, type Mark } from './census.ts'
import type { ImportFolder } from './folder.ts'
import { rewritePart } from './rewrite.ts'
import type { State } from './state.ts'

/** With more files of keys than this, the later ones are put together. */
const MAX_KNOWN_FILES = 32

/** The rows that a run has read, which start a little before the last value. */
export interface Batch {
  file: string
  rowCount: number
  columns: SourceColumn[]
  key: string[]
  /** Set if the database has seen to that. */
  isKeyUnique: boolean
  floor?: string
  /** None if every row was read. */
  marks: Mark[]
}

export interface Increment extends Pick<State, 'last' | 'floor' | 'known' | 'census'> {
  /** The new rows, or for a merge the whole table. */
  file: string
  added: number
  /** Rows that differ from those imported under their keys. Only a merge takes them. */
  changed: number
  /** Rows have come below the floor. Nothing was sorted out then, since the batch lacks them. */
  late?: number
}

export interface Workbench {
  database: Database
  folder: ImportFolder
  meter: Meter
  signal: AbortSignal
}

/** The check column, or a text to compare it with, as a number or a time. */
function valueOf({ type, order }: SourceColumn, sql: string): string {
  return type.kind === 'text'
    ? `TRY_CAST(${sql} AS ${order === 'time' ? 'TIMESTAMPTZ' : 'DECIMAL(38, 9)'})`
    : sql
}

/** In the units of a floor. Null for a missing or infinite value. */
function positionOf({ type, order }: SourceColumn, value: string): string {
  if (type.kind === 'integer') return `${value}::HUGEINT`
  return `TRY_CAST(floor(${order === 'time' ? `epoch(${value})` : value}) AS HUGEINT)`
}

/** Never lower than before, since what was imported below that is no longer known. */
function nextFloor(
  check: SourceColumn,
  highest: bigint | null,
  { overlap }: Incremental,
  before?: string,
): string | undefined {
  if (highest === null) return before
  let floor = highest - BigInt(overlap ?? DEFAULT_OVERLAP[check.order!])
  // A date stands for its whole day.
  if (check.order === 'time' && check.type.kind !== 'timestamp') floor -= floor % BigInt(DAY_SECONDS)
  return before !== undefined && BigInt(before) > floor ? before : String(floor)
}

const same = (names: string[]): string =>
  names.map((name) => `a.${name} IS NOT DISTINCT FROM b.${name}`).join(' AND ')

/** Sorts out which rows of a batch are new. `table` is the Parquet file that a merge goes into. */
export async function findIncrement(
  { database, folder, meter, signal }: Workbench,
  batch: Batch,
  settings: Incremental,
  serial: number,
  before?: State,
  table?: string,
): Promise<Increment> {
  const { columns } = batch
  const all = columns.map((_, place) => columnAt(place))
  const at = (name: string): string => all[columns.findIndex((column) => column.name === name)]
  const [key, checked] = [batch.key.map(at), at(settings.checkColumn)]
  const check = columns[all.indexOf(checked)]
  const value = valueOf(check, checked)
  const position = positionOf(check, value)
  const from = (floor?: string): string =>
    floor === undefined ? 'true' : `coalesce(${position} >= ${BigInt(floor)}, true)`
  const rowsOf = (file: string): string => `(FROM ${readParquet(file, all.length)})`
  const ask = async (sql: string): Promise<unknown[]> => (await database.rows(sql, signal))[0]
  const countOf = async (rows: string): Promise<number> =>
    Number((await ask(`SELECT count(*) FROM ${rows}`))[0])
  const write = (query: string, path: string): Promise<number> =>
    copyToParquet(database, query, batch.rowCount, 'zstd', path, meter, { stage: 'Comparing' })
  const named = (rows: string): string =>
    `SELECT ${columns.map(({ name }, place) => `${all[place]} AS ${quoteName(name)}`)} FROM ${rows}`

  const start =
    settings.after && (check.order === 'time' ? `${quoteText(settings.after)}::TIMESTAMPTZ` : settings.after)
  const read = `(FROM ${rowsOf(batch.file)} WHERE ${from(batch.floor)} AND ${start ? `coalesce(${value} > ${start}, true)` : true})`

  // One time far in the future must not make every later row look old.
  const isPast =
    check.order === 'time' ? `${position} <= ${Math.ceil(Date.now() / 1000)}` : `${position} IS NOT NULL`
  const [highest, last, odd] =
    await ask(`SELECT max(${position}) FILTER (${isPast}), (max(${value}) FILTER (${isPast}))::VARCHAR,
    any_value(${checked}) FILTER (${value} IS NULL) FROM ${read}`)
  if (odd !== null || check.type.kind === 'binary') {
    throw new SluiceError(
      'unsupported',
      `The check column ${check.name} holds ${JSON.stringify(String(odd))}, which is no ${check.order}.`,
      {
        advice: 'Choose another column, or use a query that turns it into one.',
      },
    )
  }
  const floor = nextFloor(check, highest as bigint | null, settings, batch.floor)
  // Minus infinity has no position.
  const censusAt = async (end: string): Promise<Census> =>
    censusOf(
      batch.marks,
      await countOf(
        `${rowsOf(batch.file)} WHERE coalesce(${position} < ${BigInt(end)}, ${value}::VARCHAR ^@ '-')`,
      ),
    )
  const censusBefore = batch.marks.length > 0 ? await censusAt(batch.floor!) : undefined
  const late = censusBefore && before?.census ? lateRows(before.census, censusBefore) : 0
  if (late > 0) return { file: batch.file, added: 0, changed: 0, known: [], late }
  const progress = {
    floor,
    last: (last as string | null) ?? before?.last,
    census: floor === undefined ? undefined : latestOf(await censusAt(floor)),
  }

  if (key.length > 0 && !batch.isKeyUnique) {
    const repeated = await ask(
      `SELECT ${key.map((name) => `${name}::VARCHAR`)} FROM ${read} GROUP BY ${key} HAVING count(*) > 1 LIMIT 1`,
    )
    if (repeated) {
      throw new SluiceError(
        'changed',
        `Several rows have the key ${batch.key.map((name, place) => `${name} = ${repeated[place]}`).join(', ')}.`,
        {
          advice: 'Choose a key that is unique. If it is, the row changed between two readers: run again.',
        },
      )
    }
  }

  const file = before || start ? join(folder.work, 'new') : batch.file
  async function take(rows: string): Promise<number> {
    if (file === batch.file) return batch.rowCount
    const draft = join(folder.work, 'draft')
    await write(named(rows), draft)
    return rewritePart(draft, file)
  }

  if (settings.mode === 'merge') {
    if (!table) return { ...progress, file, added: await take(read), changed: 0, known: [] }
    const met = `(FROM ${rowsOf(table)} a SEMI JOIN ${read} b ON ${same(key)})`
    const different = await countOf(`(FROM ${read} EXCEPT ALL FROM ${met})`)
    const merged = `(FROM ${rowsOf(table)} a ANTI JOIN ${read} b ON ${same(key)} UNION ALL FROM ${read})`
    const added = different > 0 ? (await take(merged)) - before!.rowCount : 0
    return { ...progress, file, added, changed: different - added, known: [] }
  }

  const known = before?.known ?? []
  const knownIn = (names: string[]): string =>
    `(FROM ${readParquet(names.map((name) => join(folder.own, name)))})`
  // A row can come back from below the floor only under a key that leaves its check value free to change.
  const knownKeys = (): string =>
    `(FROM ${knownIn(known)} WHERE ${!key.includes(checked) || from(batch.floor)})`
  const unknown =
    key.length > 0
      ? `(FROM ${read} a ANTI JOIN ${knownKeys()} b ON ${same(key)})`
      : `(FROM ${read} EXCEPT ALL FROM ${knownIn(known)})`
  const added = await take(before ? unknown : read)
  const print = `hash(${all})`
  const changed =
    before && key.length > 0
      ? await countOf(
          `(SELECT ${key}, ${print} AS print FROM ${read} WHERE ${from(before.floor)}) a JOIN ${knownKeys()} b ON ${same(key)} WHERE a.print IS DISTINCT FROM b.print`,
        )
      : 0

  // Every key is kept, for the day that all rows must be read again. Whole rows would double the data.
  const keepsAll = key.length > 0
  const kept = keepsAll ? known.slice(0, known.length < MAX_KNOWN_FILES ? undefined : 1) : []
  const rewritten = known.slice(kept.length)
  const marks = key.length > 0 ? `${key}, CASE WHEN ${from(floor)} THEN ${print} END AS print` : all
  const rows = [
    `SELECT ${marks} FROM ${rowsOf(file)}`,
    ...(rewritten.length > 0 ? [`FROM ${knownIn(rewritten)}`] : []),
  ]
  const name = `known-${serial}`
  if (added > 0 || !before)
    await write(`FROM (${rows.join(' UNION ALL ')}) WHERE ${keepsAll || from(floor)}`, join(folder.own, name))
  return { ...progress, file, added, changed, known: [...kept, name] }
}
