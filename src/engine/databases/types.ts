import type { DataType } from '../../contract/data-type.ts'
import type { SourceColumn } from '../../contract/feeds/import.ts'

export const TEXT: DataType = { kind: 'text' }
export const BINARY: DataType = { kind: 'binary' }
export const BOOLEAN: DataType = { kind: 'boolean' }
export const FLOAT: DataType = { kind: 'float', bits: 32 }
export const DOUBLE: DataType = { kind: 'float', bits: 64 }
export const DATE: DataType = { kind: 'date' }
export const TIME: DataType = { kind: 'time', unit: 'us' }
export const TIMESTAMP: DataType = { kind: 'timestamp', unit: 'us' }
export const INSTANT: DataType = { kind: 'timestamp', unit: 'us', zone: 'UTC' }

const MAX_DIGITS = 38

export const integer = (bits: 8 | 16 | 32 | 64, unsigned = false): DataType =>
  unsigned ? { kind: 'integer', bits, unsigned } : { kind: 'integer', bits }

/** Text, if it may have more digits than a decimal holds. A scale may be negative, or above the precision. */
export function decimal(precision: number, scale: number): DataType {
  const digits = Math.max(precision, scale, precision - scale)
  return digits <= MAX_DIGITS ? { kind: 'decimal', precision: digits, scale: Math.max(0, scale) } : TEXT
}

const ORDERS: Partial<Record<DataType['kind'], SourceColumn['order']>> = {
  integer: 'number',
  float: 'number',
  decimal: 'number',
  date: 'time',
  timestamp: 'time',
}

export function sourceColumn(
  name: string,
  declared: string,
  type: DataType,
  order = ORDERS[type.kind],
): SourceColumn {
  return { name, declared, type, order }
}
