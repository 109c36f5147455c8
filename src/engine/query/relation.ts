import { type ColumnType, isNumeric, isTemporal } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { View } from '../../contract/view.ts'
import { queriedParquetOf, type StoredTable } from '../ingest/table.ts'
import { condition, contains } from './conditions.ts'
import { columnAt, readParquet, ROW } from './sql.ts'

export interface SqlColumn {
  sql: string
  name: string
  type: ColumnType
}

/** Some of a table's rows, in SQL. `order` applies where the view has none of its own. */
export interface Subset {
  where: string
  order?: string[]
}

/** The text of a number or a time holds nothing else. */
const NUMBER_OR_TIME_PART = /^([\d\s.:+e-]+|-?i?n?f?|n?a?n?)$/

/** Rows in SQL, with columns named by `columnAt` and a position as `ROW`. */
export interface Rows {
  /** Differs wherever the rows might, also after a file is read again. */
  key: string
  from: string
  columns: Omit<SqlColumn, 'sql'>[]
  /** Where it is known without a query. */
  rowCount?: number
  /** The positions count from 0 with no gaps, in the rows' order. */
  isDense: boolean
  /** Goes before the positions. */
  order?: string[]
  /** A quick condition that holds for at least the rows at these positions. */
  near?(positions: number[]): string
}

function rowsOf(table: StoredTable): Rows {
  const { columns, rows } = table
  return {
    key: table.folder,
    from: readParquet(queriedParquetOf(table), columns.length),
    columns,
    rowCount: rows.kept,
    isDense: true,
  }
}

/** A stored table, or the result of steps, in SQL. */
export class Relation {
  readonly from: string
  readonly rows: Rows
  private readonly selected?: Subset
  private readonly columns: Map<string, SqlColumn>

  /** Every view is limited to the `selected` rows. */
  constructor(table: StoredTable | Rows, selected?: Subset) {
    this.selected = selected
    this.rows = 'from' in table ? table : rowsOf(table)
    this.from = this.rows.from
    this.columns = new Map(
      table.columns.map(({ name, type }, index) => [name, { sql: columnAt(index), name, type }]),
    )
  }

  column(name: string): SqlColumn {
    const column = this.columns.get(name)
    if (!column) throw new SluiceError('not-found', `There is no column ${name}.`)
    return column
  }

  /** Null if the view keeps every row. */
  where({ filters, search }: Pick<View, 'filters' | 'search'>): string | null {
    const conditions = [
      ...(this.selected ? [this.selected.where] : []),
      ...filters.map((filter) => condition(this.column(filter.column), filter)),
      ...(search ? [this.anyContains(search)] : []),
    ]
    return conditions.length > 0 ? conditions.map((each) => `(${each})`).join(' AND ') : null
  }

  orderBy({ sort }: Pick<View, 'sort'>): string {
    return [
      ...sort.map(
        ({ column, descending }) => `${this.column(column).sql} ${descending ? 'DESC' : 'ASC'} NULLS LAST`,
      ),
      ...((sort.length === 0 && this.selected?.order) || []),
      ...(this.rows.order ?? []),
      ROW,
    ].join(', ')
  }

  private anyContains(text: string): string {
    const mayBeNumber = NUMBER_OR_TIME_PART.test(text.toLowerCase())
    const searched = [...this.columns.values()].filter(
      ({ type }) => mayBeNumber || !(isNumeric(type) || isTemporal(type)),
    )
    return anyOf(searched.map((column) => contains(column, text)))
  }
}

/** Balanced, since a chain of thousands would pass DuckDB's limit on depth. */
export function anyOf(conditions: string[]): string {
  if (conditions.length <= 1) return conditions[0] ?? 'false'
  const half = conditions.length >> 1
  return `(${anyOf(conditions.slice(0, half))} OR ${anyOf(conditions.slice(half))})`
}
