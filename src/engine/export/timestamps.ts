import { DuckDBTypeId as Id } from '@duckdb/node-api'

export const TIMESTAMP_IDS: Id[] = [Id.TIMESTAMP, Id.TIMESTAMP_S, Id.TIMESTAMP_MS, Id.TIMESTAMP_NS, Id.TIMESTAMP_TZ, Id.TIMESTAMP_TZ_NS]

/** The SQL for a timestamp in ISO 8601, with `Z` on an instant. */
export function isoTimestamp(value: string): string {
  return `replace(replace(${value}::VARCHAR, ' ', 'T'), '+00', 'Z')`
}
