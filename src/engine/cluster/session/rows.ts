import type { RowSet, TableSchema } from 'hive-driver/dist/hive/Types/index.js'

/** By Thrift's number for each. */
const TYPES = [
  ...(['boolean', 'tinyint', 'smallint', 'int', 'bigint', 'float', 'double', 'string', 'timestamp'] as const),
  ...(['binary', 'array', 'map', 'struct', 'union', 'other', 'decimal', 'void', 'date', 'string'] as const),
  ...(['string', 'interval', 'interval', 'timestamp'] as const),
]

export interface SparkColumn {
  name: string
  /** Thrift calls a timestamp with a zone and one without by the same name. */
  type: (typeof TYPES)[number]
  /** Of a decimal. */
  precision?: number
  scale?: number
}

/** A `bigint` is a bigint. Decimals, dates, timestamps (in UTC), intervals and nested values are Spark's text. */
type SparkValue = null | boolean | number | bigint | string | Buffer
export type SparkRow = SparkValue[]

export function readColumns({ columns }: TableSchema): SparkColumn[] {
  return columns.map(({ columnName, typeDesc }) => {
    const { type, typeQualifiers } = typeDesc.types[0].primitiveEntry
    const column: SparkColumn = { name: columnName, type: TYPES[type] ?? 'other' }
    if (column.type !== 'decimal') return column
    // The driver declares a Map, but gives an object.
    const { precision, scale } = typeQualifiers!.qualifiers as object as Record<string, { i32Value: number }>
    return { ...column, precision: precision.i32Value, scale: scale.i32Value }
  })
}

interface Values {
  values: (SparkValue | { buffer: Buffer; offset: number })[]
  nulls: Buffer
}

export function readRows({ columns }: RowSet): SparkRow[] {
  const lists = (columns ?? []).map((column) => {
    const { values, nulls } = Object.values(column).find(Boolean) as Values
    return values.map((value, row): SparkValue => {
      if (nulls[row >> 3] & (1 << (row & 7))) return null
      if (!column.i64Val) return value as SparkValue
      const { buffer, offset } = value as { buffer: Buffer; offset: number }
      return buffer.readBigInt64BE(offset)
    })
  })
  return lists[0]?.map((_, row) => lists.map((list) => list[row])) ?? []
}
