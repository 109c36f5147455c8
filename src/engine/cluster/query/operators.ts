import { BOOLEAN } from '@duckdb/node-api'
import { sortable } from './dialect/types.ts'
import { newName, refusal, type Value } from './dialect/value.ts'
import { compared, expression, orderKey } from './expression.ts'
import { asKey, grouped, windowed } from './grouping.ts'
import { type PlanExpression, type PlanOperator, typeOf } from './plan.ts'
import type { PositionTest } from './scan.ts'
import { orderBy, rowsOf, sealed, select, type Selection, usable } from './selection.ts'

/** What a condition further up says of a column, in case that holds positions. */
interface Wanted {
  column: number
  test: PositionTest
}

/** Gives the columns at `places` of a table that the plan names. */
export type Reader = (
  table: string,
  places: number[],
  wanted: { place: number; test: PositionTest }[],
) => Selection

function wholeIn(node: PlanExpression): number {
  if (node.type === 'OPERATOR_CAST')
    return node.return_type.id === 'BIGINT' ? wholeIn(node.children![0]) : NaN
  return node.type === 'VALUE_CONSTANT' && /INT/.test(node.value.type.id)
    ? Number(node.value.value ?? NaN)
    : NaN
}

function wantedBy({ type, children = [] }: PlanExpression): Wanted[] {
  if (type === 'CONJUNCTION_AND') return children.flatMap(wantedBy)
  const [left, ...others] = children
  const numbers = others.map(wholeIn)
  const tests: Record<string, PositionTest | undefined> = {
    COMPARE_IN: (first, last) => numbers.some((number) => number >= first && number <= last),
    COMPARE_LESSTHAN: (first) => first < numbers[0],
    COMPARE_GREATERTHANOREQUALTO: (_, last) => last >= numbers[0],
  }
  const test = tests[type]
  return test && left.type === 'BOUND_REF' && !numbers.some(Number.isNaN)
    ? [{ column: left.index, test }]
    : []
}

const JOINS: Record<string, string | undefined> = {
  INNER: 'INNER',
  LEFT: 'LEFT',
  RIGHT: 'RIGHT',
  FULL: 'FULL',
  OUTER: 'FULL',
  ANTI: 'LEFT ANTI',
  MARK: 'LEFT',
}

function distinct(rows: Selection): Selection {
  const named = sealed({ ...rows, order: [], columns: rows.columns.map(asKey) })
  return { ...named, from: `(SELECT DISTINCT * FROM ${named.from})` }
}

function joined(node: PlanOperator, one: Selection, other: Selection): Selection {
  const { join_type: kind = 'INNER', conditions = [], condition } = node
  if (!JOINS[kind]) throw refusal(`a join of the kind ${kind}`)
  const [left, right] = [sealed(one), kind === 'MARK' ? distinct(other) : sealed(other)]
  const both = [...left.columns, ...right.columns]
  const tests = conditions.map((each) =>
    each.right
      ? compared(each.comparison, expression(each.left, left.columns), expression(each.right, right.columns))
      : expression(each.left, both).sql,
  )
  if (condition) tests.push(expression(condition, both).sql)
  const from = `${left.from} ${JOINS[kind]} JOIN ${right.from} ON ${tests.join(' AND ') || 'true'}`
  if (kind === 'ANTI') return rowsOf(from, left.columns)
  // For `IN (SELECT …)`, which Sluice only filters by. So false will do where DuckDB's is missing.
  const isFound = { sql: `isnotnull(${right.columns[0]?.sql})`, type: BOOLEAN }
  return rowsOf(from, kind === 'MARK' ? [...left.columns, isFound] : both)
}

/** Several lists go in step, and the shorter give missing values. */
function unnested({ expressions }: PlanOperator, input: Selection): Selection {
  const rows = sealed(input)
  const lists = expressions.map(({ child }) => `coalesce(${expression(child, rows.columns).sql}, array())`)
  const items = expressions.map(({ return_type }) => ({ sql: newName(), type: typeOf(return_type) }))
  const view = `LATERAL VIEW inline(arrays_zip(${lists.join(', ')})) ${newName()} AS ${items.map(({ sql }) => sql)}`
  return rowsOf(`${rows.from} ${view}`, [...rows.columns, ...items])
}

function stacked(selects: string[], separator: string, like: Value[]): Selection {
  const columns = like.map(({ type }) => ({ sql: newName(), type }))
  return rowsOf(`(${selects.join(separator)}) AS ${newName()}(${columns.map(({ sql }) => sql)})`, columns)
}

const sqlOf = (values: Value[]): string[] => values.map(({ sql }) => sql)

/** A plan's rows in Spark's SQL. A named query is spelled out wherever it is used, as Spark would do anyway. */
export function selectionOf(plan: PlanOperator, read: Reader): Selection {
  const named = new Map<number, PlanOperator>()

  function rows(node: PlanOperator, wanted: Wanted[] = []): Selection {
    const { children, expressions } = node
    switch (node.type) {
      case 'LOGICAL_GET': {
        if (!node.function_data?.table) throw refusal('a table function')
        const places = node.column_indexes.map(({ index }) => Number(index))
        return read(
          node.function_data.table,
          places,
          wanted.map(({ column, test }) => ({ place: places[column], test })),
        )
      }
      case 'LOGICAL_DUMMY_SCAN':
        return rowsOf('range(1)', [])
      case 'LOGICAL_EXPRESSION_GET': {
        const values = (expressions as unknown as PlanExpression[][]).map((row) =>
          row.map((each) => expression(each, [])),
        )
        return stacked(
          [`VALUES ${values.map((row) => `(${sqlOf(row).join(', ')})`).join(', ')}`],
          '',
          values[0],
        )
      }
      case 'LOGICAL_MATERIALIZED_CTE':
        named.set(node.table_index, children[0])
        return rows(children[1], wanted)
      case 'LOGICAL_CTE_REF':
        return rows(named.get(node.cte_index)!, wanted)
      case 'LOGICAL_PROJECTION': {
        const passed = wanted.filter(({ column }) => expressions[column]?.type === 'BOUND_REF')
        const given = rows(
          children[0],
          passed.map(({ column, test }) => ({ column: expressions[column].index, test })),
        )
        const input = expressions.every(({ type }) => type === 'BOUND_REF') ? given : usable(given)
        return { ...input, columns: expressions.map((each) => expression(each, input.columns)) }
      }
      case 'LOGICAL_FILTER': {
        const input = usable(rows(children[0], [...wanted, ...expressions.flatMap(wantedBy)]))
        return {
          ...input,
          where: [...input.where, ...expressions.map((each) => expression(each, input.columns).sql)],
        }
      }
      case 'LOGICAL_ORDER_BY': {
        const input = usable(rows(children[0]))
        const order = node.orders.map((each) => {
          const value = expression(each.expression, input.columns)
          return { key: { sql: sortable(value), type: value.type }, direction: orderKey(each) }
        })
        return { ...input, order }
      }
      case 'LOGICAL_LIMIT': {
        if (node.limit_val.type !== 'CONSTANT_VALUE') throw refusal('such a limit')
        const [limit, offset] = [node.limit_val, node.offset_val].map((each) => each.constant_integer)
        if (limit + offset >= 2 ** 31) throw refusal('a limit of over 2,147,483,647 rows')
        return sealed(
          rows(children[0]),
          (all) => `${orderBy(all)} LIMIT ${limit}${offset ? ` OFFSET ${offset}` : ''}`,
        )
      }
      case 'LOGICAL_AGGREGATE_AND_GROUP_BY':
        return grouped(node, rows(children[0]))
      case 'LOGICAL_WINDOW':
        return windowed(node, rows(children[0]))
      case 'LOGICAL_DISTINCT':
        return distinct(rows(children[0]))
      case 'LOGICAL_UNNEST':
        return unnested(node, rows(children[0], wanted))
      case 'LOGICAL_COMPARISON_JOIN':
      case 'LOGICAL_ANY_JOIN':
      case 'LOGICAL_CROSS_PRODUCT': {
        const keepsLeft = !['FULL', 'OUTER', 'RIGHT'].includes(node.join_type)
        return joined(node, rows(children[0], keepsLeft ? wanted : []), rows(children[1]))
      }
      case 'LOGICAL_UNION': {
        const sides = children.map((child) => rows(child, wanted))
        const all = stacked(
          sides.map((side) => select(side, sqlOf(side.columns))),
          ' UNION ALL ',
          sides[0].columns,
        )
        return node.setop_all ? all : distinct(all)
      }
      default:
        throw refusal(`the operation ${node.type.replace('LOGICAL_', '')}`)
    }
  }

  return rows(plan)
}
