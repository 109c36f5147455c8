import type { View } from '../../contract/view.ts'
import type { Database } from './database.ts'
import type { Relation, SqlColumn } from './relation.ts'

/** A view's rows, in no set order, for a query to sum up. */
export interface RowSet {
  database: Database
  /** For a query's `FROM`. It has the view's steps and filters in it. */
  from: string
  /** Equal only for equal rows. */
  key: string
  /** Fails as `not-found` for a name that the rows do not have. */
  column(name: string): SqlColumn
  signal?: AbortSignal
}

/** Runs `work` on a view's rows. A newer call on the same lane aborts their signal. */
export type WithRows = <Result>(
  view: View,
  lane: string | undefined,
  work: (rows: RowSet) => Promise<Result>,
) => Promise<Result>

export function rowSetOf(
  database: Database,
  relation: Relation,
  view: Pick<View, 'filters' | 'search'> = { filters: [], search: '' },
  signal?: AbortSignal,
): RowSet {
  const where = relation.where(view)
  const from = where ? `(FROM ${relation.from} WHERE ${where}) AS source` : relation.from
  return {
    database,
    from,
    key: `${relation.rows.key} ${where}`,
    column: (name) => relation.column(name),
    signal,
  }
}
