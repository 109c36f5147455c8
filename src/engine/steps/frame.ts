import { type DuckDBType, DuckDBTypeId } from '@duckdb/node-api'
import { type ScalarKind, typeLabel } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import { distinctNames } from '../columns/names.ts'
import type { SqlColumn } from '../query/relation.ts'
import { quoteName, textForm } from '../query/sql.ts'

export interface FrameColumn extends SqlColumn {
  stored: DuckDBType
}

/** One named query of a `WITH`. */
export interface Part {
  name: string
  select: string
  comment?: string
  /** The query of a file that holds its rows already. */
  kept?: string
}

/** A hidden column of whole numbers from 0, below `span` if that is known. */
export interface Id {
  name: string
  span?: number
}

/** A table between two steps. SQL keeps no order, so hidden columns carry it from step to step. */
export interface Frame {
  /** Of the last part, which gives its rows. */
  name: string
  parts: Part[]
  /** The same for the same rows. */
  key: string
  columns: FrameColumn[]
  /** Together they tell the rows apart, and order them after the sort keys. */
  ids: Id[]
  /** Hidden columns. */
  sortKeys: { name: string; descending: boolean }[]
  /** Where it is known without a query. */
  rowCount?: number
  /** Its one id counts from 0 with no gaps. */
  isDense: boolean
  /** A scan gives its rows in their order, so writing them takes no sort. */
  isInOrder: boolean
  /** Even a few of its rows take a pass over all. */
  isCostly: boolean
  /** The source names of the columns that still hold exactly the dataset's values, by their names now. */
  untouched: Map<string, string>
  codeTables: { column: string; codes: Frame }[]
}

/** For the frame of a step that may leave rows out or repeat them. */
export const OTHER_ROWS = { rowCount: undefined, isDense: false, untouched: new Map<string, string>() }

/** A failure that is about one column. The step's index is filled in later. */
export function columnFault(
  column: string,
  message: string,
  advice?: string,
  kind: 'usage' | 'misfit' = 'usage',
): SluiceError {
  return new SluiceError(kind, message, { advice, step: { index: 0, column } })
}

export function noColumn({ columns }: Frame, name: string, table = ''): SluiceError {
  if (!name) return new SluiceError('usage', 'A column is yet to be chosen.')
  const alike = columns.find((each) => each.name.trim().toLowerCase() === name.trim().toLowerCase())
  return columnFault(
    name,
    `There is no column ${name}${table && ` in ${table}`}.`,
    alike && `There is one named “${alike.name}”.`,
  )
}

export function columnOf(frame: Frame, name: string, table?: string): FrameColumn {
  const column = frame.columns.find((each) => each.name === name)
  if (!column) throw noColumn(frame, name, table)
  return column
}

export function columnsOf(frame: Frame, names: string[]): FrameColumn[] {
  if (names.length === 0) throw new SluiceError('usage', 'No column is chosen.')
  const byName = new Map(frame.columns.map((column) => [column.name, column]))
  return [...new Set(names)].map((name) => byName.get(name) ?? columnOf(frame, name))
}

/** The SQL of a column's text. A UUID is of the kind `text`, and yet needs a cast. */
export const textOf = ({ sql, type, stored }: FrameColumn): string =>
  stored.typeId === DuckDBTypeId.VARCHAR ? sql : textForm(sql, type)

const SQL_TYPES = { text: 'VARCHAR', integer: 'BIGINT', timestamp: 'TIMESTAMP', date: 'DATE' }

/** The SQL of a column of one of these kinds. One that holds no value, and so has no type, passes for the first. */
export function valueOf(column: FrameColumn, ...kinds: [keyof typeof SQL_TYPES, ...ScalarKind[]]): string {
  const { name, sql, type } = column
  if (!type.listDepth && type.kind === 'empty') return `${sql}::${SQL_TYPES[kinds[0]]}`
  if (!type.listDepth && kinds.includes(type.kind)) return type.kind === 'text' ? textOf(column) : sql
  const wanted = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(kinds)
  throw columnFault(
    name,
    `${name} is of type ${typeLabel(type)}, where ${wanted} is needed.`,
    'Change its type first.',
  )
}

export const hiddenNames = ({ ids, sortKeys }: Pick<Frame, 'ids' | 'sortKeys'>): string[] =>
  [...sortKeys, ...ids].map(({ name }) => name)

/** These names, numbered where the frame has them already. */
export function freeNames(frame: Frame, names: string[]): string[] {
  const taken = [...hiddenNames(frame), ...frame.columns.map(({ name }) => name)]
  return distinctNames([...taken, ...names]).slice(taken.length)
}

export const sortKeyOf = (sql: string, descending: boolean): string =>
  `${sql}${descending ? ' DESC' : ''} NULLS LAST`

/** For `ORDER BY`. */
export function orderOf({ ids, sortKeys }: Frame): string {
  return [
    ...sortKeys.map(({ name, descending }) => sortKeyOf(quoteName(name), descending)),
    ...ids.map(({ name }) => quoteName(name)),
  ].join(', ')
}

export const named = (sql: string, name: string): string =>
  sql === quoteName(name) ? sql : `${sql} AS ${quoteName(name)}`

/** These values and the hidden columns. */
export const selecting = (frame: Frame, values: string[]): string =>
  `SELECT ${[...values, ...hiddenNames(frame).map(quoteName)].join(', ')}\nFROM ${frame.name}`

/** The frame's own columns, in its order. `trustScan` is for a query that keeps the order of its files. */
export function finalSelect(frame: Frame, trustScan = false): string {
  const order = trustScan && frame.isInOrder ? '' : `\nORDER BY ${orderOf(frame)}`
  return `SELECT ${frame.columns.map(({ sql }) => sql).join(', ')}\nFROM ${frame.name}${order}`
}

/** `select` with all that it reads. DuckDB would hold a whole part in memory if two others read it. */
export function toRun(parts: Part[], select: string): string {
  const all = parts.map((part) => `${part.name} AS NOT MATERIALIZED (${part.kept ?? part.select}\n)`)
  return parts.length > 0 ? `WITH ${all.join(', ')} ${select}` : select
}

/** The same for people, with nothing taken from files of earlier results. */
export function toShow(frame: Frame): string {
  const all = frame.parts.map(
    ({ name, select, comment }) => `${comment ? `-- ${comment}\n` : ''}${name} AS (\n${indented(select)}\n)`,
  )
  return `WITH\n${all.join(',\n')}\n${finalSelect(frame)}`
}

/** Only our own clauses: a line break may also be part of a user's text. */
const indented = (select: string): string =>
  `  ${select.replace(/'[^']*'|"[^"]*"|\n(?=[A-Z]{4})/g, (piece) => (piece === '\n' ? '\n  ' : piece))}`
