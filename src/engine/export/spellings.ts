import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'

// SQL for the values that other programs would not expect in DuckDB's own spelling.

const TIMESTAMP_IDS: Id[] = [
  Id.TIMESTAMP,
  Id.TIMESTAMP_S,
  Id.TIMESTAMP_MS,
  Id.TIMESTAMP_NS,
  Id.TIMESTAMP_TZ,
  Id.TIMESTAMP_TZ_NS,
]

export const isTimestamp = ({ typeId }: DuckDBType): boolean => TIMESTAMP_IDS.includes(typeId)

/** ISO 8601, with `Z` on an instant. */
export function isoTimestamp(value: string): string {
  return `replace(replace(replace(${value}::VARCHAR, ' ', 'T'), 'T(', ' ('), '+00', 'Z')`
}
