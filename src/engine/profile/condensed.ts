import type { DuckDBValue } from '@duckdb/node-api'
import { isNumeric } from '../../contract/columns.ts'
import { condition } from '../query/conditions.ts'
import type { SqlColumn } from '../query/relation.ts'
import { keyOf, toKey } from './keys.ts'
import type { OrderedSummary } from './ordered.ts'
import { keyText } from './scale.ts'

/** Up to this many different values come back with their counts. */
const FEW_VALUES = 5000

/** The SQL for the bin of `value`, by a search among the edges. Each infinity is in a bin of its own. */
function binOf(column: SqlColumn, { edges }: OrderedSummary): string {
  const value = { ...column, sql: 'value' }
  const isBelow = (edge: number): string =>
    condition(value, { column: column.name, op: '<', value: keyText(edges[edge], column.type) })
  function search(from: number, to: number): string {
    const middle = (from + to) >> 1
    return to - from <= 1
      ? String(from)
      : `CASE WHEN ${isBelow(middle)} THEN ${search(from, middle)} ELSE ${search(middle, to)} END`
  }
  const found = search(0, edges.length - 1)
  return column.type.kind === 'float'
    ? `CASE WHEN isinf(value) THEN sign(value) * ${edges.length + 1} ELSE ${found} END`
    : found
}

/**
 * Gives a summary the rows of `counts`, a query of each `value` and its count `n`, where those are too far away to come
 * one by one. Many are summed up in runs, which end wherever the summary needs to know more.
 */
export async function addCondensed(
  summary: OrderedSummary,
  column: SqlColumn,
  counts: string,
  ask: (sql: string) => Promise<DuckDBValue[][]>,
): Promise<void> {
  const { type } = column
  const key = keyOf('value', column)
  const common = await ask(
    `SELECT * FROM (SELECT value, ${key}, n FROM (${counts}) ORDER BY n DESC, value LIMIT ${FEW_VALUES + 1}) ORDER BY value`,
  )
  if (common.length <= FEW_VALUES) return common.forEach(([, key, n]) => summary.add(toKey(key), Number(n)))
  for (const [, key, n] of common) summary.top.add(toKey(key), Number(n))

  const passed = (rows: string): string =>
    summary.ranks.map((rank) => `(${rows} > ${rank})::INTEGER`).join(' + ')
  const exact = type.kind === 'float' || type.kind === 'decimal' ? 'key' : 'key::HUGEINT'
  const runs = await ask(`
    SELECT min(key), max(key), sum(n), count(*), ${isNumeric(type) ? `sum(${exact} * n)` : 'NULL'},
      any_value(mean), sum(n * (beyond - mean) * (beyond - mean))
    FROM (
      SELECT *, sum(n * beyond) OVER run / sum(n) OVER run AS mean FROM (
        SELECT *, (${exact} - min(key) OVER run)::DOUBLE AS beyond FROM (
          SELECT key, n, bin, ${passed('upto - n')} + ${passed('upto')} AS ranks FROM (
            SELECT ${key} AS key, n, ${type.kind === 'float' ? 'CASE WHEN NOT isnan(value) THEN ' : ''}${binOf(column, summary)}${type.kind === 'float' ? ' END' : ''} AS bin,
              (sum(n) OVER (ORDER BY value))::BIGINT AS upto FROM (${counts})
          )
        ) WINDOW run AS (PARTITION BY bin, ranks)
      ) WINDOW run AS (PARTITION BY bin, ranks)
    ) GROUP BY bin, ranks ORDER BY 1`)
  // A decimal's key counts its last digit.
  const unit = 10 ** (type.scale ?? 0)
  for (const [first, last, count, distinct, sum, offset, squares] of runs) {
    if (Number.isNaN(first)) summary.addNotANumber(Number(count))
    else
      summary.addRun({
        first: toKey(first),
        last: toKey(last),
        count: Number(count),
        distinct: Number(distinct),
        sum: sum === null ? null : toKey(sum),
        offset: Number(offset) * unit,
        squares: Number(squares) * unit ** 2,
      })
  }
}
