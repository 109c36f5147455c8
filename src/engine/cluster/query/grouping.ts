import { BIGINT } from '@duckdb/node-api'
import { AGGREGATES } from './dialect/aggregates.ts'
import { callRefusal, rowFor } from './dialect/row.ts'
import { as, sortable } from './dialect/types.ts'
import { refusal, type Value } from './dialect/value.ts'
import { expression, orderKey } from './expression.ts'
import { nameOf, type PlanExpression, type PlanOperator, type PlanOrder, typeOf, valueOf } from './plan.ts'
import { sealed, type Selection, usable } from './selection.ts'

/** Fails for a value that Spark would not tell from others as DuckDB does. */
export function asKey(value: Value): Value {
  sortable(value)
  return value
}

function over(keys: Value[], orders: PlanOrder[], columns: Value[], frame = ''): string {
  const sorted = orders.map(
    (order) => `${sortable(expression(order.expression, columns))} ${orderKey(order)}`,
  )
  const partition = keys.length > 0 ? `PARTITION BY ${keys.map(sortable).join(', ')}` : ''
  return ` OVER (${partition}${sorted.length > 0 ? ` ORDER BY ${sorted.join(', ')}${frame}` : ''})`
}

function aggregate(node: PlanExpression, columns: Value[], rank?: string, window = ''): Value {
  const [name, type] = [nameOf(node), typeOf(node.return_type)]
  const values = (node.children ?? []).map((child) => expression(child, columns))
  const filter = node.filter ?? node.filters
  // Spark's windows take no `FILTER`.
  const kept = (sql: string): string =>
    filter ? `if(${expression(filter, columns).sql}, ${sql}, NULL)` : sql
  const distinct = node.aggregate_type === 'DISTINCT' ? 'DISTINCT ' : ''
  if (distinct) values.forEach(asKey)
  const spark = rowFor(AGGREGATES, name, values)
  const sql =
    typeof spark === 'function' &&
    spark(values, {
      call: (called, first, ...rest) => `${called}(${distinct}${[kept(first), ...rest].join(', ')})${window}`,
      pick: (called, value, by) => `${called}(${value}, ${kept(by)})${window}`,
      rank,
      shares: node.function_data?.quantiles?.map((share) => String(valueOf(share))) ?? [],
    })
  if (!sql) throw callRefusal(name, values)
  return { sql: as(sql, type), type }
}

/** Rises in this order among the rows of a group. Only numbering the rows can turn the order of a text round. */
function rankOf(orders: PlanOrder[], keys: Value[], columns: Value[]): string {
  if (orders.some((order) => orderKey(order) !== 'ASC NULLS LAST'))
    return `row_number()${over(keys, orders, columns)}`
  const values = orders.map((order) => expression(order.expression, columns))
  return `struct(${values.map((value) => `isnull(${value.sql}), ${sortable(value)}`).join(', ')})`
}

/** The columns are the keys, the aggregates, and then what says which keys a grouping set lacks. */
export function grouped(node: PlanOperator, input: Selection): Selection {
  const rows = usable(input)
  const given = node.groups.map((group) => asKey(expression(group, rows.columns)))
  const ranks = node.expressions.map(({ order_bys }) => ({
    sql: order_bys?.orders.length ? rankOf(order_bys.orders, given, rows.columns) : '0',
    type: BIGINT,
  }))
  const named = sealed({ ...rows, order: [], columns: [...rows.columns, ...given, ...ranks] })
  const keys = named.columns.slice(rows.columns.length, rows.columns.length + given.length)
  const figures = node.expressions.map((each, index) =>
    aggregate(
      each,
      named.columns,
      each.order_bys?.orders.length ? named.columns.at(index - ranks.length)!.sql : undefined,
    ),
  )
  const listed = (places: number[]): string => places.map((place) => keys[place].sql).join(', ')
  const lacking = node.grouping_functions.map((places) => ({
    sql: `bigint(grouping(${listed(places)}))`,
    type: BIGINT,
  }))
  const sets = node.grouping_sets.map((places) => `(${listed(places)})`)
  const by = sets.length > 1 ? `GROUPING SETS (${sets.join(', ')})` : listed([...keys.keys()])
  return sealed({ ...named, columns: [...keys, ...figures, ...lacking] }, () => by && ` GROUP BY ${by}`)
}

const FRAMES: Record<string, string> = {
  'UNBOUNDED_PRECEDING CURRENT_ROW_RANGE': '',
  'UNBOUNDED_PRECEDING CURRENT_ROW_ROWS': ' ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW',
}

function windowValue(node: PlanExpression, columns: Value[]): Value {
  const frame = FRAMES[`${node.start} ${node.end}`]
  if (frame === undefined) throw refusal('such a window')
  const keys = node.partitions.map((key) => expression(key, columns))
  const window = over(keys, node.orders, columns, frame)
  const type = typeOf(node.return_type)
  const [value, offset] = (node.children ?? []).map((child) => expression(child, columns))
  switch (node.type) {
    case 'WINDOW_ROW_NUMBER':
      // Spark's own has 32 bits.
      return {
        sql: `count(1)${over(keys, node.orders, columns).replace(/\)$/, '')}${Object.values(FRAMES)[1]})`,
        type,
      }
    case 'WINDOW_RANK_DENSE':
      return { sql: `bigint(dense_rank()${window})`, type }
    case 'WINDOW_LAG':
      return { sql: `lag(${value.sql}, ${offset.constant})${window}`, type }
    case 'WINDOW_LAST_VALUE':
      return { sql: `last_value(${value.sql}, ${node.ignore_nulls})${window}`, type }
    default:
      return aggregate(node, columns, undefined, window)
  }
}

export function windowed(node: PlanOperator, input: Selection): Selection {
  const rows = usable(input)
  const values = node.expressions.map((each) => windowValue(each, rows.columns))
  return sealed({ ...rows, order: [], columns: [...rows.columns, ...values] })
}
