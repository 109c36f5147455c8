import {
  dateValue,
  DECIMAL,
  decimalValue,
  type DuckDBType,
  type DuckDBValue,
  DuckDBVarCharType,
  intervalValue,
  LIST,
  MAP,
  timestampValue,
  DuckDBStructType,
} from '@duckdb/node-api'
import { refusal } from './dialect/value.ts'
import { SCALARS } from './dialect/types.ts'

// DuckDB's bound plan, as `json_serialize_plan` gives it. Names are resolved to positions, macros are expanded, every
// value has a type, and every cast is spelled out.

export interface PlanType {
  id: string
  type_info: {
    alias: string
    width: number
    scale: number
    child_type: PlanType
    child_types: { first: string; second: PlanType }[]
  } | null
}

export interface PlanValue {
  type: PlanType
  is_null: boolean
  value: unknown
}

export interface PlanOrder {
  type: 'ASCENDING' | 'DESCENDING'
  null_order: 'NULLS FIRST' | 'NULLS LAST'
  expression: PlanExpression
}

/** Each class has only some of these. */
export interface PlanExpression {
  expression_class: string
  type: string
  return_type: PlanType
  children?: PlanExpression[]
  qname?: { path: string[] }
  index: number
  value: PlanValue
  /** Of a cast of a text that is in the query: what DuckDB makes of it. */
  folded?: DuckDBValue
  function_data?: { try_cast?: boolean; quantiles?: PlanValue[] }
  case_checks: { when_expr: PlanExpression; then_expr: PlanExpression }[]
  else_expr: PlanExpression
  child: PlanExpression
  aggregate_type: string
  filter?: PlanExpression | null
  order_bys?: { orders: PlanOrder[] } | null
  /** A window's. */
  filters?: PlanExpression | null
  partitions: PlanExpression[]
  orders: PlanOrder[]
  start: string
  end: string
  ignore_nulls: boolean
}

export interface PlanOperator {
  type: string
  children: PlanOperator[]
  expressions: PlanExpression[]
  table_index: number
  cte_index: number
  function_data?: { table?: string }
  column_indexes: { index: number }[]
  groups: PlanExpression[]
  grouping_sets: number[][]
  grouping_functions: number[][]
  orders: PlanOrder[]
  limit_val: { type: string; constant_integer: number }
  offset_val: { constant_integer: number }
  join_type: string
  conditions?: { left: PlanExpression; right: PlanExpression | null; comparison: string }[]
  condition?: PlanExpression
  setop_all: boolean
}

/** Whole numbers that a double would round come as bigints. */
export function parsePlan(json: string): { error_message?: string; plans: PlanOperator[] } {
  const revive = (_: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(context!.source!)
      ? BigInt(context!.source!)
      : value
  return JSON.parse(json.replace(/("value":-?)Infinity/g, '$11e999'), revive)
}

export function typeOf({ id, type_info: info }: PlanType): DuckDBType {
  switch (id) {
    case 'DECIMAL':
      return DECIMAL(info!.width, info!.scale)
    case 'LIST':
      return LIST(typeOf(info!.child_type))
    case 'MAP': {
      const [key, value] = info!.child_type.type_info!.child_types.map(({ second }) => typeOf(second))
      return MAP(key, value)
    }
    case 'STRUCT':
    case 'TUPLE':
      return new DuckDBStructType(
        info!.child_types.map(({ first }, index) => first || `v${index + 1}`),
        info!.child_types.map(({ second }) => typeOf(second)),
      )
    default: {
      if (id === 'VARCHAR' && info?.alias) return DuckDBVarCharType.create(info.alias)
      const scalar = SCALARS.find(({ names }) => names.includes(id))
      if (!scalar) throw refusal(`values of type ${id}`)
      return scalar.type
    }
  }
}

function wholeOf(value: unknown): bigint {
  if (typeof value !== 'object') return BigInt(value as number)
  const { upper, lower } = value as Record<string, number>
  return (BigInt(upper) << 64n) + BigInt(lower)
}

/** Of a constant. One of any other type is the cast of a text. */
export function valueOf({ type: { id, type_info: info }, is_null, value }: PlanValue): DuckDBValue {
  if (is_null) return null
  if (id === 'DECIMAL') return decimalValue(wholeOf(value), info!.width, info!.scale)
  if (/INT(EGER)?$/.test(id)) return wholeOf(value)
  if (id === 'DATE') return dateValue(value as number)
  if (['TIMESTAMP', 'TIMESTAMP WITH TIME ZONE'].includes(id)) return timestampValue(wholeOf(value))
  if (id === 'INTERVAL') {
    const { months, days, micros } = value as Record<string, number>
    return intervalValue(months, days, BigInt(micros))
  }
  if (['BOOLEAN', 'VARCHAR', 'DOUBLE', 'FLOAT'].includes(id)) return value as DuckDBValue
  throw refusal(`a constant of type ${id}`)
}

export const nameOf = ({ qname, type }: PlanExpression): string => qname?.path.at(-1) ?? type
