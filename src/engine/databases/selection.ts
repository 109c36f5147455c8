import type { SourceColumn } from '../../contract/feeds/import.ts'
import type { ServerKind } from '../../contract/feeds/server.ts'

/** Which rows to read, as the server's SQL. */
export interface Selection {
  /** A quoted table, or a `subquery`. */
  from: string
  /** All must hold. */
  where?: string[]
  limit?: number
}

/** The line break ends a comment that the user's SQL may end in. */
const bracketed = (sql: string): string => `(${sql}\n)`

export const subquery = (query: string): string => `${bracketed(query.trim().replace(/;$/, ''))} q`

export function selectSql(kind: ServerKind, items: string[], { from, where = [], limit }: Selection): string {
  const clauses = [`SELECT ${items.join(', ')} FROM ${from}`]
  if (where.length > 0) clauses.push(`WHERE ${where.map(bracketed).join(' AND ')}`)
  if (limit !== undefined)
    clauses.push(kind === 'oracle' ? `FETCH FIRST ${limit} ROWS ONLY` : `LIMIT ${limit}`)
  return clauses.join(' ')
}

export const narrowed = (selection: Selection, condition?: string): Selection =>
  condition ? { ...selection, where: [...(selection.where ?? []), condition] } : selection

export const DAY_SECONDS = 86_400
const ALL_YEARS = [Date.parse('0001-01-02T00:00Z') / 1000, Date.parse('9999-12-31T00:00Z') / 1000]

function timeText(seconds: number, [least, most] = ALL_YEARS): string {
  const within = Math.min(Math.max(seconds, least), most)
  return new Date(within * 1000).toISOString().slice(0, 19).replace('T', ' ')
}

/** ClickHouse wraps a time around that is outside its type's range. */
function clickHouseTime({ declared }: SourceColumn, seconds: number): string {
  const wide = timeText(seconds, [Date.UTC(1900, 0) / 1000, Date.UTC(2262, 0) / 1000])
  const narrow = timeText(seconds, [0, Date.UTC(2105, 0) / 1000])
  if (declared.includes('DateTime64')) return `toDateTime64('${wide}', 0, 'UTC')`
  if (declared.includes('Date32')) return `toDate32('${wide.slice(0, 10)}')`
  return declared.includes('DateTime') ? `toDateTime('${narrow}', 'UTC')` : `toDate('${narrow.slice(0, 10)}')`
}

/** A time, in seconds since 1970, to compare a column with. It may be rounded down, but keeps its order. */
export function timeLiteral(kind: ServerKind, column: SourceColumn, seconds: number): string {
  if (kind === 'clickhouse') return clickHouseTime(column, seconds)
  // Its times are texts, with a space or a T, and maybe with an offset.
  if (kind === 'sqlite') return `'${timeText(seconds - DAY_SECONDS).slice(0, 10)}'`
  return `${kind === 'oracle' ? 'TIMESTAMP ' : ''}'${timeText(seconds)}'`
}

/** Of a date or a time as the servers print it. Without an offset it is in UTC. NaN if it is neither. */
export function secondsOf(text: string): number {
  const [, date, time = '00:00', hours = '+00', minutes = '00'] =
    /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?:Z|([+-]\d\d):?(\d\d)?)?)?$/.exec(text) ?? []
  return Math.floor(Date.parse(`${date}T${time}${hours}:${minutes}`) / 1000)
}
