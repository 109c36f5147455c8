import type { DuckDBType, DuckDBValue } from '@duckdb/node-api'
import { SluiceError } from '../../../../contract/errors.ts'
import { sparkText } from '../../session/quoting.ts'

/** Spark's SQL, which needs no brackets around it, for a value that has this type in DuckDB. */
export interface Value {
  sql: string
  type: DuckDBType
  constant?: DuckDBValue
}

/** Something that Spark has no exact counterpart of. */
export class Refusal extends SluiceError {}

export const refusal = (what: string, advice?: string): Refusal =>
  new Refusal('unsupported', `Spark cannot give the same result as this computer for ${what}.`, {
    advice: advice ?? 'Say it in another way, or read the table on this computer.',
  })

/** Spark gives other numbers, or another order. Sluice's own queries do not depend on those, but a user would see them. */
export const ONLY_OURS = ['hash', 'list_distinct']

/** Ends the query when a row gets here. Each `{}` in the message stands for one of the `texts`. */
export function failure(message: string, ...texts: string[]): string {
  const pieces = message.split('{}').flatMap((piece, index) => [sparkText(piece), texts[index] ?? "''"])
  return `raise_error(concat(${pieces.join(', ')}))`
}

/** Repeating more than this would double the length of the query at each level of an expression. */
export const SHORT_SQL = 160
let names = 0

/** Differs from all others in a query. */
export const newName = (): string => `v${names++}`

/** For SQL that uses a value several times. */
export function using(sql: string, body: (name: string) => string): string {
  return sql.length <= SHORT_SQL ? body(sql) : `${mapped(`array(${sql})`, body)}[0]`
}

export function mapped(list: string, body: (item: string) => string): string {
  const name = newName()
  return `transform(${list}, ${name} -> ${body(name)})`
}

/** Puts the SQL of each value in place of `$0`, `$1` and so on. `$*` stands for all. */
export function filled(template: string, values: string[], from = 0): string {
  if (from === values.length)
    return template.replace(/\$(\d|\*)/g, (_, place) => (place === '*' ? values.join(', ') : values[place]))
  const next = (name: string): string => filled(template, values.with(from, name), from + 1)
  return template.split(`$${from}`).length > 2 ? using(values[from], next) : next(values[from])
}
