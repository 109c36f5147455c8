import type { Analysis } from '../../contract/analysis.ts'
import type { Step } from '../../contract/steps.ts'
import { withRenamed } from './renamed.ts'

/** No column can have it in its name. */
const MARK = '\0'

/** From a column's first name to its last. */
export type Renames = Map<string, string>

export function renamesOf(steps: Step[]): Renames {
  const renames: Renames = new Map()
  for (const step of steps) {
    if (step.kind !== 'rename' || step.disabled) continue
    const firstNames = new Map([...renames].map(([first, last]) => [last, first]))
    for (const { column, name } of step.names)
      if (column && name) renames.set(firstNames.get(column) ?? column, name)
  }
  return renames
}

/**
 * The charts and the model, with each column under the name that the steps now give it. `columns` are those of the
 * steps' result, so that a name which still means something is left alone unless another column has taken it.
 */
export function withNamesFollowed(analysis: Analysis, before: Renames, columns: string[]): Analysis {
  const now = renamesOf(analysis.steps)
  const [there, taken] = [new Set(columns), new Set(now.values())]
  const changes = [...new Set([...before.keys(), ...now.keys()])]
    .map((first) => [before.get(first) ?? first, now.get(first) ?? first])
    .filter(([from, to]) => from !== to && there.has(to) && (!there.has(from) || taken.has(from)))
  // By way of marked names, since two columns may trade theirs.
  const moves = [
    ...changes.map(([from, to]) => [from, MARK + to]),
    ...changes.map(([, to]) => [MARK + to, to]),
  ]
  const followed = moves.reduce<Analysis>((rest, [from, to]) => withRenamed(rest, from, to), {
    ...analysis,
    steps: [],
  })
  return { ...followed, steps: analysis.steps }
}
