import { BOOLEAN, type DuckDBType } from '@duckdb/node-api'
import { cast, fitted } from './dialect/casts.ts'
import { NESTED } from './dialect/nested.ts'
import { NUMBERS } from './dialect/numbers.ts'
import { callRefusal, type Row, rowFor } from './dialect/row.ts'
import { TEXTS } from './dialect/texts.ts'
import { TIMES } from './dialect/times.ts'
import { familyOf, literal, sortable } from './dialect/types.ts'
import { filled, refusal, type Value } from './dialect/value.ts'
import { nameOf, type PlanExpression, type PlanOrder, typeOf, valueOf } from './plan.ts'

const extreme = (name: string): Row => [
  name,
  '(?!list|struct|map).*',
  (values) => (values.length > 1 ? `${name}(${values.map(({ sql }) => sql).join(', ')})` : values[0].sql),
]

/** Every function and operator of one row that Spark runs. Any other is refused by name. */
export const FUNCTIONS: Row[] = [
  ...NUMBERS,
  ...TEXTS,
  ...TIMES,
  ...NESTED,
  extreme('least'),
  extreme('greatest'),
]

const COMPARISONS: Record<string, string> = {
  COMPARE_EQUAL: '=',
  COMPARE_NOTEQUAL: '!=',
  COMPARE_LESSTHAN: '<',
  COMPARE_LESSTHANOREQUALTO: '<=',
  COMPARE_GREATERTHAN: '>',
  COMPARE_GREATERTHANOREQUALTO: '>=',
  COMPARE_DISTINCT_FROM: 'IS DISTINCT FROM',
  COMPARE_NOT_DISTINCT_FROM: '<=>',
}

export function compared(comparison: string, one: Value, other: Value): string {
  return `(${sortable(one)} ${COMPARISONS[comparison]} ${sortable(other)})`
}

export function orderKey({ type, null_order }: PlanOrder): string {
  return `${type === 'DESCENDING' ? 'DESC' : 'ASC'} ${null_order}`
}

function called(name: string, values: Value[], type: DuckDBType): string {
  const spark = rowFor(FUNCTIONS, name, values)
  const sql =
    typeof spark === 'string'
      ? filled(
          spark,
          values.map((value) => value.sql),
        )
      : spark(values, type)
  if (sql === undefined) throw callRefusal(name, values)
  return fitted(sql, type)
}

function among([value, ...choices]: Value[]): string {
  // A long list becomes a set in Spark, where -0 is not 0.
  const key = (each: Value): string =>
    familyOf(each.type) === 'float' ? `(${each.sql} + 0)` : sortable(each)
  return `${key(value)} IN (${choices.map(key).join(', ')})`
}

function operated(node: PlanExpression, values: Value[], type: DuckDBType): string {
  const sqls = (): string[] => values.map(({ sql }) => sql)
  if (Object.hasOwn(COMPARISONS, node.type)) return compared(node.type, values[0], values[1])
  switch (node.type) {
    case 'BOUND_FUNCTION':
      return called(nameOf(node), values, type)
    case 'CONJUNCTION_AND':
      return `(${sqls().join(' AND ')})`
    case 'CONJUNCTION_OR':
      return `(${sqls().join(' OR ')})`
    case 'OPERATOR_NOT':
      return `(NOT ${sqls()})`
    case 'OPERATOR_IS_NULL':
      return `isnull(${sqls()})`
    case 'OPERATOR_IS_NOT_NULL':
      return `isnotnull(${sqls()})`
    case 'OPERATOR_COALESCE':
      return `coalesce(${sqls().join(', ')})`
    case 'COMPARE_IN':
      return `(${among(values)})`
    case 'COMPARE_NOT_IN':
      return `(NOT ${among(values)})`
    case 'COMPARE_BETWEEN':
      return `(${values.map(sortable).reduce((sql, each, index) => `${sql} ${index === 1 ? 'BETWEEN' : 'AND'} ${each}`)})`
    default:
      throw refusal(nameOf(node))
  }
}

/** One value of a row that has these columns. */
export function expression(node: PlanExpression, columns: Value[]): Value {
  if (node.type === 'BOUND_REF') return columns[node.index]
  if (node.type === 'VALUE_CONSTANT') return literal(valueOf(node.value), typeOf(node.value.type))
  const type = node.expression_class === 'BOUND_CONJUNCTION' ? BOOLEAN : typeOf(node.return_type)
  if (node.folded !== undefined) return literal(node.folded, type)
  const inner = (child: PlanExpression): Value => expression(child, columns)
  const { children = [] } = node
  if (children.some(({ return_type }) => return_type?.id === 'LAMBDA')) throw refusal(nameOf(node))
  switch (node.type) {
    case 'OPERATOR_CAST':
      return cast(inner(children[0]), type, node.function_data!.try_cast)
    case 'CASE_EXPR': {
      const checks = node.case_checks.map(
        ({ when_expr, then_expr }) => `WHEN ${inner(when_expr).sql} THEN ${inner(then_expr).sql}`,
      )
      return { sql: `CASE ${checks.join(' ')} ELSE ${inner(node.else_expr).sql} END`, type }
    }
    case 'OPERATOR_TRY': {
      const [tried] = children
      return { sql: called(`try(${nameOf(tried)})`, (tried.children ?? []).map(inner), type), type }
    }
    default:
      return { sql: operated(node, children.map(inner), type), type }
  }
}
