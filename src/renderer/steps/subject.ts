import type { Column } from '../../contract/columns.ts'
import type { Step } from '../../contract/steps.ts'
import { namesOf } from './names.ts'

/** The column in which a step's work is best seen: the last that it adds, or else the last that it was given. */
export function subjectOf(step: Step, before: Column[], after: Column[]): string | undefined {
  const old = new Set(namesOf(before))
  const added = namesOf(after).filter((name) => !old.has(name))
  if (step.kind === 'choose' || step.kind === 'pivot' || (step.kind === 'group' && !step.keepRows))
    return after[0].name
  if (added.length > 0) return added.at(-1)
  if ('name' in step) return step.name
  if ('column' in step) return step.column
  if (step.kind === 'filter') return step.conditions.at(-1)?.column
  if (step.kind === 'sort') return step.by.at(-1)?.column
  return step.kind === 'missing' || step.kind === 'trim' || step.kind === 'recode'
    ? step.columns.at(-1)
    : undefined
}
