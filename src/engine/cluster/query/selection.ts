import { newName, SHORT_SQL, type Value } from './dialect/value.ts'

/** Rows in Spark's SQL, as a `SELECT` that can still take more conditions and other values. */
export interface Selection {
  from: string
  where: string[]
  columns: Value[]
  /** Only a limit and the result heed it. */
  order: { key: Value; direction: string }[]
}

export const rowsOf = (from: string, columns: Value[]): Selection => ({ from, where: [], columns, order: [] })

export function select({ from, where }: Selection, values: string[], rest = ''): string {
  const conditions = where.length > 0 ? ` WHERE ${where.join(' AND ')}` : ''
  return `SELECT ${values.join(', ') || '1'} FROM ${from}${conditions}${rest}`
}

/** The same rows as a subquery, in which each value has a name. `rest` ends that query, and may use the names. */
export function sealed(rows: Selection, rest: (named: Selection) => string = () => ''): Selection {
  const names = new Map<string, string>()
  function named({ sql, type }: Value): Value {
    if (!names.has(sql)) names.set(sql, newName())
    return { sql: names.get(sql)!, type }
  }
  const result = {
    ...rowsOf('', rows.columns.map(named)),
    order: rows.order.map(({ key, direction }) => ({ key: named(key), direction })),
  }
  const values = [...names].map(([sql, name]) => `${sql} AS ${name}`)
  return { ...result, from: `(${select(rows, values, rest(result))})` }
}

/** Rows whose columns may be used any number of times. */
export const usable = (rows: Selection): Selection =>
  rows.columns.some(({ sql }) => sql.length > SHORT_SQL) ? sealed(rows) : rows

export const orderBy = ({ order }: Selection): string =>
  order.length > 0
    ? ` ORDER BY ${order.map(({ key, direction }) => `${key.sql} ${direction}`).join(', ')}`
    : ''
