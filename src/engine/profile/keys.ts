import { DuckDBDecimalValue, type DuckDBValue } from '@duckdb/node-api'
import { isTemporal } from '../../contract/columns.ts'
import type { SqlColumn } from '../query/relation.ts'
import { asKey, type Key } from './scale.ts'

/** The SQL for a value's `Key`. */
export function keyOf(value: string, { type }: SqlColumn): string {
  if (type.kind === 'date') return `(${value} - DATE '1970-01-01')`
  if (isTemporal(type)) return `${type.nanoseconds ? 'epoch_ns' : 'epoch_us'}(${value})`
  // By way of text, a 32-bit 1.1 stays 1.1. Adding 0 makes -0 and 0 one value.
  return type.kind === 'float'
    ? `(CASE typeof(${value}) WHEN 'FLOAT' THEN ${value}::VARCHAR::DOUBLE ELSE ${value} END + 0)`
    : value
}

export function toKey(value: DuckDBValue): Key {
  if (typeof value === 'number') return value
  return asKey(value instanceof DuckDBDecimalValue ? value.value : (value as bigint))
}
