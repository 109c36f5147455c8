import { computed, type ComputedRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Step } from '../../contract/steps.ts'
import { subjectOf } from '../steps/subject.ts'
import type { Halt, LiveOutcome } from '../steps/use-outcome.ts'

/** Some leading steps, with the columns of their result. The two always belong together. */
export interface Shown {
  steps: Step[]
  columns: Column[]
  /** How many of the analysis's steps these are, and of how many. */
  taken: number
  total: number
  /** Set if it is why they are fewer than were asked for. */
  halt?: Halt
  /** The column that the last step is about, if the steps were asked for up to that one. */
  subject?: string
  version: string
  /** Says of which analysis and which reading of the dataset it is. */
  basis: string
}

/** A tab keeps filters and widths by source name, so a column that has come through the steps keeps its own. */
function withSourceNames(result: Column[], asRead: Column[]): Column[] {
  const sourceNames = new Map(asRead.map(({ name, sourceName }) => [name, sourceName]))
  const taken = new Set(result.map(({ name }) => sourceNames.get(name)))
  return result.map((column) => ({
    ...column,
    sourceName: sourceNames.get(column.name) ?? (taken.has(column.name) ? `${column.name}\n` : column.name),
  }))
}

/**
 * The result of the steps up to `last`, as far as they work. While a change is being worked out it stays as it
 * was, unless that was on another `basis`: then there is none.
 */
export function useShown(
  { outcome, isCurrent, version }: LiveOutcome,
  last: () => number | undefined,
  basis: () => string,
): ComputedRef<Shown | undefined> {
  return computed((before) => {
    if (!isCurrent.value) return before?.basis === basis() ? before : undefined
    const { steps: all, columns, halt } = outcome.value
    const wanted = Math.min((last() ?? Infinity) + 1, all.length)
    const taken = Math.min(wanted, columns.length - 1)
    const steps = all.slice(0, taken).some(({ disabled }) => !disabled) ? all.slice(0, taken) : []
    return {
      steps,
      columns: steps.length > 0 ? withSourceNames(columns[taken], columns[0]) : columns[0],
      taken,
      total: all.length,
      halt: taken < wanted ? halt : undefined,
      subject:
        steps.length > 0 && last() === taken - 1
          ? subjectOf(all[taken - 1], columns[taken - 1], columns[taken])
          : undefined,
      version: version.value,
      basis: basis(),
    }
  })
}
