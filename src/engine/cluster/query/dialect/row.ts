import type { DuckDBType } from '@duckdb/node-api'
import { familyOf } from './types.ts'
import { refusal, type Value } from './value.ts'

/**
 * A row of the dialect: DuckDB's names for a function, a pattern for the families of its arguments, and Spark's SQL.
 * That is a template for `filled`, or a function, which gives nothing for arguments that it cannot take.
 */
export type Row<Context = DuckDBType> = [
  names: string,
  families: string,
  spark: string | ((values: Value[], context: Context) => string | undefined),
]

export const ANY = '.*'

export function rowFor<Context>(rows: Row<Context>[], name: string, values: Value[]): Row<Context>[2] {
  const given = values.map(({ type }) => familyOf(type)).join(' ')
  const row = rows.find(
    ([names, families]) => names.split(' ').includes(name) && new RegExp(`^(?:${families})$`).test(given),
  )
  if (!row) throw callRefusal(name, values)
  return row[2]
}

export function callRefusal(name: string, values: Value[]): Error {
  const shown = values.map(({ type, constant }) =>
    typeof constant === 'string' ? `'${constant}'` : String(constant ?? type),
  )
  const isOperator = !/^\w/.test(name) && shown.length === 2
  return refusal(isOperator ? shown.join(` ${name} `) : `${name}(${shown.join(', ')})`)
}

/** The texts of these arguments, if all are written in the query. */
export function textsOf(values: Value[]): string[] | undefined {
  const texts = values.map(({ constant }) => constant)
  return texts.every((text) => typeof text === 'string') ? texts : undefined
}
