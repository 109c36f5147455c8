import type { Frequency, FrequencyPage, FrequencyQuery, Paging } from '../../contract/checks.ts'
import { type ColumnType, isNested } from '../../contract/columns.ts'
import { SHOWN_CHARACTERS } from '../profile/summary.ts'
import { contains } from '../query/conditions.ts'
import type { Relation } from '../query/relation.ts'
import { between, cut, ROW, textForm } from '../query/sql.ts'
import type { Stashed } from '../query/stash.ts'
import type { Subject } from './subject.ts'

/** So many values come from a quick query. Paging further sorts them all, once. */
const TOP_VALUES = 2000

/** The values of a column that a query finds, as the SQL for rows of `value`, `n` and `first` position. */
interface Counts {
  type: ColumnType
  all: string
  isFound: string
  ordered: string
}

async function countsOf(subject: Subject, relation: Relation, query: FrequencyQuery): Promise<Counts> {
  const column = relation.column(query.column)
  const asText = isNested(column.type) || column.type.kind === 'empty'
  const type: ColumnType = asText ? { kind: 'text' } : column.type
  const { from } = await subject.stashed(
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

/** Every value found, in order. */
export async function frequencyTable(
  subject: Subject,
  relation: Relation,
  query: FrequencyQuery,
): Promise<Stashed & Pick<Counts, 'type'>> {
  const { type, ordered } = await countsOf(subject, relation, query)
  return { type, ...(await subject.stashed(ordered)) }
}

export async function frequencies(
  subject: Subject,
  relation: Relation,
  query: FrequencyQuery,
  { offset, limit }: Paging,
): Promise<FrequencyPage> {
  const { type, all, isFound, ordered } = await countsOf(subject, relation, query)
  const totals = await subject.stashed(
    `SELECT count(*) FILTER (found) AS a, sum(n)::BIGINT AS b, (sum(n) FILTER (found))::BIGINT AS c, max(n) AS d FROM (SELECT n, ${isFound} AS found FROM ${all})`,
  )
  const [total, rowCount, matched, highest] = await subject.numbers(`SELECT * FROM ${totals.from}`)
  const { from } = await subject.stashed(
    offset + limit <= TOP_VALUES ? `${ordered} LIMIT ${TOP_VALUES}` : ordered,
  )
  const text = textForm('value', type)
  const rows = await subject.rows(
    `SELECT ${cut(text, SHOWN_CHARACTERS)}, length(${text}) > ${SHOWN_CHARACTERS}, n, first FROM ${from} WHERE ${between(offset, limit)}`,
  )
  // A step may have made the column, and its rows then go by no mark.
  const columns = query.view.steps?.length ? [] : [subject.column(query.column, 'name').sourceName]
  const items = rows.map(([value, isCut, count, first]): Frequency => ({
    value: value as string | null,
    cut: Boolean(isCut),
    count: Number(count),
    rows: { kind: 'alike', position: Number(first), columns },
  }))
  return { items, total, rowCount, matched, highest }
}
