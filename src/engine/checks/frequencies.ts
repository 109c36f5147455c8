import type { Frequency, FrequencyPage, FrequencyQuery, Paging } from '../../contract/checks.ts'
import { type ColumnType, isNested } from '../../contract/columns.ts'
import { SHOWN_CHARACTERS } from '../profile/summary.ts'
import { contains } from '../query/conditions.ts'
import type { Relation } from '../query/relation.ts'
import { between, cut, readParquet, ROW, textForm } from '../query/sql.ts'
import type { Stash, Stashed } from '../query/stash.ts'
import type { StoredDataset } from '../workspace/stored-dataset.ts'

/** So many values come from a quick query. Paging further sorts them all, once. */
const TOP_VALUES = 2000

/** A view's rows, after its steps, with the means to query them until `signal` is aborted. */
export interface Counted {
  dataset: StoredDataset
  relation: Relation
  stash: Stash
  signal: AbortSignal
}

const stashed = ({ relation, stash, signal }: Counted, query: string): Promise<Stashed> =>
  stash.table(`${relation.rows.key} ${query}`, () => query, signal)

/** The values of a column that a query finds, as the SQL for rows of `value`, `n` and `first` position. */
interface Counts {
  type: ColumnType
  all: string
  isFound: string
  ordered: string
}

async function countsOf(counted: Counted, query: FrequencyQuery): Promise<Counts> {
  const { relation } = counted
  const column = relation.column(query.column)
  const asText = isNested(column.type) || column.type.kind === 'empty'
  const type: ColumnType = asText ? { kind: 'text' } : column.type
  const { from } = await stashed(
    counted,
    `SELECT ${asText ? textForm(column.sql, column.type) : column.sql} AS value, count(*) AS n, min(${ROW}) AS first
    FROM ${relation.from} WHERE ${relation.where(query.view) ?? 'true'} GROUP BY 1`,
  )
  const isFound = query.search ? contains({ sql: 'value', type }, query.search) : 'true'
  const direction = query.descending ? 'DESC' : 'ASC'
  const order = query.by === 'count' ? `n ${direction}, value` : `value ${direction}`
  return {
    type,
    all: from,
    isFound,
    ordered: `SELECT * FROM ${from} WHERE ${isFound} ORDER BY ${order} NULLS LAST`,
  }
}

/** Writes every value found, in order, as Parquet on this computer. */
export async function copyFrequencies(
  counted: Counted,
  query: FrequencyQuery,
  path: string,
): Promise<{ type: ColumnType; rowCount: number }> {
  const { type, ordered } = await countsOf(counted, query)
  return { type, rowCount: await counted.stash.database.copy(ordered, path, counted.signal) }
}

export async function frequencies(
  counted: Counted,
  query: FrequencyQuery,
  { offset, limit }: Paging,
): Promise<FrequencyPage> {
  const { type, all, isFound, ordered } = await countsOf(counted, query)
  const totals = await stashed(
    counted,
    `SELECT count(*) FILTER (found) AS a, sum(n)::BIGINT AS b, (sum(n) FILTER (found))::BIGINT AS c, max(n) AS d FROM (SELECT n, ${isFound} AS found FROM ${all})`,
  )
  const { dataset, stash, signal } = counted
  const [sums] = await stash.database.rows(`SELECT * FROM ${totals.from}`, signal)
  const [total, rowCount, matched, highest] = sums.map(Number)
  const { path } = await stashed(
    counted,
    offset + limit <= TOP_VALUES ? `${ordered} LIMIT ${TOP_VALUES}` : ordered,
  )
  const text = textForm('c0', type)
  const rows = await stash.database.rows(
    `SELECT ${cut(text, SHOWN_CHARACTERS)}, length(${text}) > ${SHOWN_CHARACTERS}, c1, c2
    FROM ${readParquet(path, 3)} WHERE ${between(offset, limit)} ORDER BY ${ROW}`,
    signal,
  )
  // A step may have made the column, and its rows then go by no mark.
  const columns = query.view.steps?.some(({ disabled }) => !disabled)
    ? []
    : dataset.columns.filter(({ name }) => name === query.column).map(({ sourceName }) => sourceName)
  const items = rows.map(([value, isCut, count, first]): Frequency => ({
    value: value as string | null,
    cut: Boolean(isCut),
    count: Number(count),
    rows: { kind: 'alike', position: Number(first), columns },
  }))
  return { items, total, rowCount, matched, highest }
}
