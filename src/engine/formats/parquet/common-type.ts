import {
  BIGINT,
  DECIMAL,
  DuckDBStructType,
  type DuckDBType,
  DuckDBTypeId as Id,
  LIST,
  MAP,
} from '@duckdb/node-api'
import { MAX_DECIMAL_DIGITS } from '../../columns/numbers.ts'

const INTEGER_DIGITS = new Map([
  [Id.TINYINT, 3],
  [Id.UTINYINT, 3],
  [Id.SMALLINT, 5],
  [Id.USMALLINT, 5],
  [Id.INTEGER, 10],
  [Id.UINTEGER, 10],
  [Id.BIGINT, 19],
  [Id.UBIGINT, 20],
])

function digitsOf(type: DuckDBType): { whole: number; scale: number } | undefined {
  if (type.typeId === Id.DECIMAL) return { whole: type.width - type.scale, scale: type.scale }
  return INTEGER_DIGITS.has(type.typeId) ? { whole: INTEGER_DIGITS.get(type.typeId)!, scale: 0 } : undefined
}

function commonNumber(types: DuckDBType[]): DuckDBType | undefined {
  const [first, second] = types.map(digitsOf)
  if (!first || !second) return undefined
  if (types.every(({ typeId }) => typeId !== Id.DECIMAL && typeId !== Id.UBIGINT)) return BIGINT
  const scale = Math.max(first.scale, second.scale)
  const width = Math.max(first.whole, second.whole) + scale
  return width <= MAX_DECIMAL_DIGITS ? DECIMAL(width, scale) : undefined
}

/** A type to which both cast with no value changed, whatever the values. DuckDB's own choice would round. */
export function commonType(first: DuckDBType, second: DuckDBType): DuckDBType | undefined {
  if (second.typeId === Id.SQLNULL || String(first) === String(second)) return first
  if (first.typeId === Id.SQLNULL) return second
  if (first.typeId === Id.LIST && second.typeId === Id.LIST) {
    const item = commonType(first.valueType, second.valueType)
    return item && LIST(item)
  }
  if (first.typeId === Id.MAP && second.typeId === Id.MAP) {
    const [key, value] = [
      commonType(first.keyType, second.keyType),
      commonType(first.valueType, second.valueType),
    ]
    return key && value && MAP(key, value)
  }
  if (first.typeId !== Id.STRUCT || second.typeId !== Id.STRUCT) return commonNumber([first, second])
  const fields = new Map(
    first.entryNames.map((name, index) => [name.toLowerCase(), { name, type: first.entryTypes[index] }]),
  )
  // Structs cast by name, and only if they share one.
  if (!second.entryNames.some((name) => fields.has(name.toLowerCase()))) return undefined
  for (const [index, name] of second.entryNames.entries()) {
    const earlier = fields.get(name.toLowerCase())
    const type = earlier ? commonType(earlier.type, second.entryTypes[index]) : second.entryTypes[index]
    if (!type) return undefined
    fields.set(name.toLowerCase(), { name: earlier?.name ?? name, type })
  }
  // An object would put the names that are numbers first.
  const all = [...fields.values()]
  return new DuckDBStructType(
    all.map(({ name }) => name),
    all.map(({ type }) => type),
  )
}
