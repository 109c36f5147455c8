import type { SourceTable } from '../../contract/feeds/import.ts'

/** From a row of a server's list of tables. PostgreSQL spells true as `t`, and an unknown count as -1. */
export function listedTable([schema, name, isView, count]: (string | null)[]): SourceTable {
  return {
    schema: schema!,
    name: name!,
    isView: isView === '1' || isView === 't',
    rows: Number(count) > 0 ? Number(count) : undefined,
  }
}
