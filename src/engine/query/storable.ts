import {
  DECIMAL,
  DuckDBStructType,
  type DuckDBType,
  DuckDBTypeId as Id,
  LIST,
  MAP,
  TIMESTAMP,
  VARCHAR,
} from '@duckdb/node-api'
import { MAX_DECIMAL_DIGITS } from '../columns/numbers.ts'

/** The type under which a computed value comes back from Parquet whole. DuckDB would write a sum of integers as a float. */
function storableType(type: DuckDBType): DuckDBType {
  switch (type.typeId) {
    case Id.HUGEINT:
    case Id.UHUGEINT:
      return DECIMAL(MAX_DECIMAL_DIGITS, 0)
    case Id.TIMESTAMP_S:
    case Id.TIMESTAMP_MS:
      return TIMESTAMP
    case Id.INTERVAL:
    case Id.TIME_TZ:
    case Id.ENUM:
    case Id.BIT:
    case Id.BIGNUM:
    case Id.UNION:
      return VARCHAR
    case Id.LIST:
    case Id.ARRAY:
      return LIST(storableType(type.valueType))
    case Id.MAP:
      return MAP(storableType(type.keyType), storableType(type.valueType))
    case Id.STRUCT:
      // An object would put the names that are numbers first.
      return new DuckDBStructType(
        type.entryNames.map((name, index) => name || `v${index + 1}`),
        type.entryTypes.map(storableType),
      )
    default:
      return type
  }
}

export function storable(value: string, type: DuckDBType): string {
  const stored = String(storableType(type))
  return stored === String(type) ? value : `(${value})::${stored}`
}
