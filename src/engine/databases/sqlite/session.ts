import { setImmediate } from 'node:timers/promises'
import type { DataType } from '../../../contract/data-type.ts'
import type { SourceColumn } from '../../../contract/feeds/import.ts'
import type { Server } from '../../../contract/feeds/server.ts'
import { QUOTING } from '../quoting.ts'
import { RowWriter } from '../rows/rows.ts'
import { selectSql } from '../selection.ts'
import type { Session } from '../session.ts'
import * as types from '../types.ts'
import { connectSqlite } from './connect.ts'

const quote = QUOTING.sqlite
const SAMPLE_ROWS = 10_000

/** The first four are SQLite's own rules, in its order. */
const DECLARATIONS: [RegExp, DataType][] = [
  [/int/, types.integer(64)],
  [/char|clob|text/, types.TEXT],
  [/blob/, types.BINARY],
  [/real|floa|doub/, types.DOUBLE],
  [/^bool/, types.BOOLEAN],
  [/^(datetime|timestamp)/, types.TIMESTAMP],
  [/^date$/, types.DATE],
  [/^time$/, types.TIME],
]

function declaredType(declared: string): DataType | undefined {
  const [, precision, scale = 0] =
    /^(?:decimal|numeric)\s*\(\s*([1-9]\d*)\s*(?:,\s*(\d+)\s*)?\)/.exec(declared) ?? []
  if (precision) return types.decimal(Number(precision), Number(scale))
  return DECLARATIONS.find(([pattern]) => pattern.test(declared))?.[1]
}

/** Text may hold times, since SQLite has no type for them. */
function columnOf(name: string, declared: string, type = declaredType(declared) ?? types.TEXT): SourceColumn {
  return types.sourceColumn(name, declared, type, type.kind === 'text' ? 'time' : undefined)
}

/** No declaration says what an expression gives, nor whether a date is kept as text or as a number. */
function isOpen({ declared, type }: SourceColumn): boolean {
  return !declaredType(declared) || type.kind === 'date' || type.kind === 'timestamp'
}

function settled(column: SourceColumn, held: Set<string>): SourceColumn {
  const holdsOnly = (...kinds: string[]): boolean => held.size > 0 && held.isSubsetOf(new Set(kinds))
  const as = (type: DataType): SourceColumn => columnOf(column.name, column.declared, type)
  if (holdsOnly('bigint')) return as(types.integer(64))
  if (holdsOnly('bigint', 'number')) return as(types.DOUBLE)
  return holdsOnly('object') ? as(types.BINARY) : column
}

/** Keeps apart what SQLite does: the text `7` is no number, and the real `7.0` no integer. */
function spelled({ type, order }: SourceColumn, value: unknown): unknown {
  if (typeof value === 'number' && Number.isInteger(value) && type.kind === 'text')
    return String(value).replace(/^-?\d+$/, '$&.0')
  const isNumeric = order === 'number' && type.kind !== 'text' && type.kind !== 'binary'
  return isNumeric && (typeof value === 'string' || value instanceof Uint8Array) ? 'text' : value
}

export async function open(server: Server): Promise<Session> {
  const database = connectSqlite(server, 'read').exec('BEGIN')
  const all = (query: string): unknown[][] => database.prepare(query).raw().all() as unknown[][]
  const rows: Session['rows'] = async (query) =>
    all(query).map((row) => row.map((value) => value?.toString() ?? null))
  const [[version, encoding]] = await rows('SELECT sqlite_version(), encoding FROM pragma_encoding')
  let reading: IterableIterator<unknown> | undefined

  /** The driver would replace bytes that are not UTF-8. */
  function selected({ name, type }: SourceColumn): string {
    const column = quote.name(name)
    if (encoding !== 'UTF-8' || (type.kind !== 'text' && type.kind !== 'binary')) return column
    const mayBeOdd = `${column} GLOB '*[^ -~]*' OR length(${column}) < octet_length(${column})`
    return `CASE WHEN typeof(${column}) = 'text' AND (${mayBeOdd}) THEN CAST(${column} AS BLOB) ELSE ${column} END`
  }

  return {
    kind: 'sqlite',
    product: `SQLite ${version}`,
    rows,
    tables: async () =>
      all(
        `SELECT name, type FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY 1`,
      ).map(([name, type]) => ({ name: name as string, isView: type === 'view' })),
    keyOf: async ({ name }) =>
      all(`SELECT name FROM pragma_table_info(${quote.text(name)}) WHERE pk ORDER BY pk`).flat() as string[],
    describe: async (query) =>
      database
        .prepare(query)
        .columns()
        .map(({ name, type }) => columnOf(name, type?.toLowerCase() ?? '')),
    settle(columns, selection) {
      const open = columns.filter(isOpen)
      if (open.length === 0) return columns
      const held = new Map(open.map((column) => [column, new Set<string>()]))
      const names = open.map(({ name }) => quote.name(name))
      const sample = database.prepare(selectSql('sqlite', names, { ...selection, limit: SAMPLE_ROWS }))
      for (const row of sample.raw().iterate() as Iterable<unknown[]>)
        row.forEach((value, place) => value !== null && held.get(open[place])!.add(typeof value))
      return columns.map((column) => settled(column, held.get(column) ?? new Set()))
    },
    async *read(columns, selection) {
      const writer = new RowWriter()
      reading = database
        .prepare(selectSql('sqlite', columns.map(selected), selection))
        .raw()
        .iterate()
      for (const row of reading as Iterable<unknown[]>) {
        writer.startRow()
        for (let place = 0; place < row.length; place++) writer.putValue(spelled(columns[place], row[place]))
        if (!writer.isFull) continue
        yield writer.take()
        // The driver never waits, so nothing else would get its turn.
        await setImmediate()
      }
      yield writer.take()
    },
    close() {
      reading?.return?.()
      database.close()
    },
  }
}
