import type { Column } from '../../contract/columns.ts'
import type { Measure, Step } from '../../contract/steps.ts'

/** The name, with a number if it is taken. The engine does not tell names apart by letter case. */
export function freeName(wanted: string, taken: string[], joint = '_'): string {
  const lowered = new Set(taken.map((name) => name.toLowerCase()))
  let name = wanted
  for (let number = 2; lowered.has(name.toLowerCase()); number++) name = `${wanted}${joint}${number}`
  return name
}

export const namesOf = (columns: Column[]): string[] => columns.map(({ name }) => name)

export const partName = (column: string, place: number, taken: string[]): string =>
  freeName(`${column || 'part'}_${place + 1}`, taken)

const suffixed = (column: string | undefined, suffix: string): string => (column ? `${column}_${suffix}` : '')

function measureName({ of, column, at = 0 }: Measure): string {
  if (of === 'count' && !column) return 'rows'
  return suffixed(column, of === 'quantile' ? `p${Number((at * 100).toPrecision(10))}` : of)
}

/** The parts of a step that name a new column, each with the name that would suit it. */
function namedParts(step: Step): [part: { name: string }, suggestion: string][] {
  switch (step.kind) {
    case 'compute':
      return [[step, 'computed']]
    case 'make-date':
      return [[step, 'date']]
    case 'extract':
      return [[step, suffixed(step.column, 'part')]]
    case 'date-part':
      return [[step, suffixed(step.column, step.part.replaceAll('-', '_'))]]
    case 'unix-time':
    case 'clock':
      return [[step, suffixed(step.column, 'at')]]
    case 'group':
      return step.measures.map((measure) => [measure, measureName(measure)])
    case 'previous':
      return step.columns.map((added) => [added, suffixed(added.column, 'previous')])
    default:
      return []
  }
}

/** Names the step's new columns after its settings, but leaves the names that the user gave since `before`. */
export function suggestNames(step: Step, columns: Column[], before?: Step): void {
  if (step.kind === 'split' && step.column && (before?.kind !== 'split' || before.column === ''))
    step.into = [0, 1].map((place) => partName(step.column, place, namesOf(columns)))
  const [parts, earlier] = [namedParts(step), before ? namedParts(before) : []]
  if (parts.length < earlier.length) return
  for (const [place, [part, suggestion]] of parts.entries()) {
    const was = earlier.at(place)?.[1]
    const isSuggested = part.name === '' || part.name === was || part.name.replace(/_\d+$/, '') === was
    if (suggestion === was || !isSuggested) continue
    const others = parts.flatMap(([other]) => (other === part ? [] : other.name))
    part.name = suggestion && freeName(suggestion, [...namesOf(columns), ...others])
  }
}
