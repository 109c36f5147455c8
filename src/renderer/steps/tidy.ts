import { plainCopy } from '../../contract/plain-copy.ts'
import type { Measure, Step, StepKind, StepSettings } from '../../contract/steps.ts'

const OPTIONAL: { [Kind in StepKind]?: (keyof StepSettings[Kind])[] } = {
  filter: ['expression', 'any', 'exclude'],
  type: ['decimalMark', 'dateOrder', 'dateFormat', 'timeZone'],
  missing: ['patterns'],
  trim: ['letterCase'],
  'date-part': ['timeZone'],
  clock: ['date'],
  group: ['keepRows'],
  join: ['columns'],
}

function tidyMeasure(measure: Measure): void {
  measure.column ||= undefined
  measure.at = measure.of === 'quantile' ? (measure.at ?? 0.9) : undefined
}

/** A form's step without the options that are not in use, so that a recipe says only what matters. */
export function tidied(draft: Step): Step {
  const step = plainCopy(draft)
  if (step.kind === 'group') step.measures.forEach(tidyMeasure)
  if (step.kind === 'pivot') tidyMeasure(step.measure)
  const optional: string[] = OPTIONAL[step.kind] ?? []
  const isUsed = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value))
  return Object.fromEntries(
    Object.entries(step).filter(([key, value]) => !optional.includes(key) || isUsed(value)),
  ) as Step
}
