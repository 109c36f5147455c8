import { type ColumnType, isNested } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'

// The one place where names, values and paths become SQL.

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}

export function quoteText(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`
  return text.includes('\0') ? `(${quoted.replaceAll('\0', "' || chr(0) || '")})` : quoted
}

/** DuckDB would read `y[1].parquet` as a pattern. */
export function quotePath(path: string): string {
  const pattern = path.replace(/[*?[]/g, '[$&]')
  // Within a pattern it takes a backslash for a slash, however that is escaped, and would read another file.
  if (pattern !== path && process.platform !== 'win32' && path.includes('\\'))
    throw new SluiceError('unsupported', `${path} cannot be queried, since it holds both \\ and *, ? or [.`, {
      advice: 'Rename the file or its folder.',
    })
  return quoteText(pattern)
}

export function columnAt(index: number): string {
  return `c${index}`
}

/** A row's position in its file. */
export const ROW = 'file_row_number'

/**
 * A Parquet file, or several of one schema, whose first `columnCount` columns are named by `columnAt`, so that none can hide `ROW` and no query
 * depends on a user's names. Left to itself, DuckDB would take a column from a folder named `a=5`, and take a NaN for
 * a number within its row group's bounds, which most writers state without it.
 */
export function readParquet(path: string | string[], columnCount = 0): string {
  const names = Array.from({ length: columnCount }, (_, index) => columnAt(index))
  return `read_parquet([${[path].flat().map(quotePath)}], hive_partitioning = false, can_have_nan = true)${columnCount > 0 ? ` AS source(${names.join(', ')})` : ''}`
}

/** The single files that `readParquet` has put in a query. `pattern` is the path as DuckDB is given it. */
export function parquetsIn(sql: string): { path: string; pattern: string; isNumbered: boolean }[] {
  const calls = sql.matchAll(
    /read_parquet\(\['((?:[^']|'')*)'\], hive_partitioning = false[^)]*\)( AS source\()?/g,
  )
  return [...calls].map(([, quoted, alias]) => {
    const pattern = quoted.replaceAll("''", "'")
    return { path: pattern.replace(/\[([*?[])\]/g, '$1'), pattern, isNumbered: Boolean(alias) }
  })
}

/**
 * DuckDB spells a decimal whose digits all follow its point as `.5`. For such a type this gives text, also of a list's
 * JSON or a sum. Any other value stays as it is.
 */
export function withLeadingZero(value: string, { kind, precision, scale }: ColumnType): string {
  const isFraction = kind === 'decimal' && precision !== undefined && precision === scale
  return isFraction
    ? String.raw`regexp_replace((${value})::VARCHAR, '(^|[\[,])(-?)\.', '\1\20.', 'g')`
    : value
}

export function textForm(column: string, type: ColumnType): string {
  if (isNested(type)) return `${withLeadingZero(`to_json(${column})`, type)}::VARCHAR`
  // 0 / 0 would be spelled `-nan` on some processors.
  return type.kind === 'float'
    ? `(CASE WHEN isnan(${column}) THEN 'nan' ELSE ${column}::VARCHAR END)`
    : `${withLeadingZero(column, type)}::VARCHAR`
}

/** A time as a plain timestamp. DuckDB would round nanoseconds up, and take ten times as long over instants. */
export function wallClock(time: string, type: ColumnType): string {
  if (type.kind === 'timestamp' && !type.nanoseconds) return time
  const microseconds = type.nanoseconds
    ? `(epoch_ns(${time}) - 999 * (epoch_ns(${time}) < 0)::INTEGER) // 1000`
    : `epoch_us(${time})`
  // Few functions take an instant of nanoseconds.
  return `CASE WHEN isinf(${time}${type.nanoseconds ? '::TIMESTAMP_NS' : ''}) THEN TIMESTAMP 'infinity' ELSE make_timestamp(${microseconds}) END`
}

/** Ends a text that has over `maxLength` characters with `…`. */
export function cut(text: string, maxLength?: number): string {
  if (maxLength === undefined) return text
  const length = Math.trunc(maxLength)
  return `CASE WHEN length(${text}) > ${length} THEN left(${text}, ${length}) || '…' ELSE ${text} END`
}

/** The SQL for whether a row is among `limit` from position `offset`. */
export function between(offset: number, limit: number): string {
  return `${ROW} >= ${Math.trunc(offset)} AND ${ROW} < ${Math.trunc(offset + limit)}`
}

/** Columns of one type as a single one: rows of `place` in the list, `value`, and the row's `position`. */
export function stacked(values: string[], rows: string): string {
  const [places, all] =
    values.length > 1 ? [`unnest([${[...values.keys()]}])`, `unnest([${values}])`] : [0, values[0]]
  return `SELECT ${places} AS place, ${all} AS value, ${ROW} AS position FROM ${rows}`
}
