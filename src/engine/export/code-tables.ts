import type { Step } from '../../contract/steps.ts'
import { distinctNames } from '../columns/names.ts'

const LONGEST_NAME = 40

/** In the order of the shaper's code tables. A join that adds no columns brings none. */
function recodedColumns(steps: Step[] = []): string[] {
  return steps.flatMap((step) => {
    if (step.disabled || (step.kind === 'join' && step.how === 'anti')) return []
    if (step.kind === 'recode') return [...new Set(step.columns)]
    return 'table' in step ? recodedColumns(step.table.steps) : []
  })
}

/** Known from the steps alone, so that a name in the way is found before the work. */
export function codeTableFiles(steps?: Step[]): string[] {
  const names = recodedColumns(steps).map((column) =>
    [...column.normalize().replace(/[^\p{L}\p{N}_-]/gu, '_')].slice(0, LONGEST_NAME).join(''),
  )
  return distinctNames(names).map((name) => `codes.${name}.csv`)
}
