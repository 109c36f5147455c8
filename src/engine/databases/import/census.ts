import type { SourceColumn } from '../../../contract/feeds/import.ts'
import { narrowed, type Selection, selectSql } from '../selection.ts'
import type { Session } from '../session.ts'
import { belowFloor } from './check-column.ts'

// No overlap is long enough for every late row. So each run counts the rows that it does not read, and compares.

/** Rows are counted between the floors of so many runs, so that deleting the oldest does not hide a late one. */
const MAX_MARKS = 16

/** How many rows the server has below a floor. It may round the floor down, but always alike. */
export interface Mark {
  floor: string
  rows: number
}

export interface Census {
  /** Lowest first. */
  marks: Mark[]
  /** Exactly those below the floor of the next run. */
  older: number
}

/** At the earlier marks, and last at `floor`. */
export async function countMarks(
  session: Session,
  selection: Selection,
  check: SourceColumn,
  floor: string,
  earlier: Mark[] = [],
): Promise<Mark[]> {
  const floors = [...new Set([...earlier.map((mark) => mark.floor), floor])]
  const below = floors.map((each) => belowFloor(session.kind, check, each))
  const sums = below.map((condition) => `sum(CASE WHEN ${condition} THEN 1 ELSE 0 END)`)
  const [counts = []] = await session.rows(selectSql(session.kind, sums, narrowed(selection, below.at(-1))))
  return floors.map((each, place) => ({ floor: each, rows: Number(counts[place] ?? 0) }))
}

/** `read` is how many of the rows that were read lie below the floor in question. */
export const censusOf = (marks: Mark[], read: number): Census => ({
  marks,
  older: (marks.at(-1)?.rows ?? 0) + read,
})

export const latestOf = ({ marks, older }: Census): Census => ({ marks: marks.slice(-MAX_MARKS), older })

/** At least so many rows have come below the floor. */
export function lateRows(before: Census, now: Census): number {
  const [old, current] = [before, now].map(({ marks, older }) =>
    [...marks.slice(0, before.marks.length).map(({ rows }) => rows), older].map(
      (rows, place, all) => rows - (all[place - 1] ?? 0),
    ),
  )
  return current.reduce((sum, rows, place) => sum + Math.max(0, rows - old[place]), 0)
}
