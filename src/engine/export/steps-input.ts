import { type Step, type TableRef, tablesIn } from '../../contract/steps.ts'
import type { StoredTable } from '../ingest/table.ts'

/** A table with those that its steps join and append. It is plain data, so it reaches a job's process whole. */
export interface StepsInput extends StoredTable {
  /** By `tableKey`. */
  others?: Record<string, StoredTable>
}

export const hasSteps = (steps: Step[]): boolean => steps.some(({ disabled }) => !disabled)

export const tableKey = ({ source, read = {} }: TableRef): string => JSON.stringify([source, read])

export function setAsideElsewhere({ setAsideBefore = 0, others = {} }: StepsInput): number {
  return Object.values(others).reduce(
    (sum, other) => sum + other.rows.setAside + setAsideElsewhere(other),
    setAsideBefore,
  )
}

/** One at a time, since finding a table may mean reading it. */
export async function otherTables<Table extends StoredTable>(
  steps: Step[] | undefined,
  find: (table: TableRef) => Promise<Table>,
): Promise<Record<string, Table>> {
  const others: Record<string, Table> = {}
  for (const table of tablesIn(steps)) others[tableKey(table)] ??= await find(table)
  return others
}
