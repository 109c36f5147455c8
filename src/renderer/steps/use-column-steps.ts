import { Plus } from '@lucide/vue'
import { type Column, isNested, isText } from '../../contract/columns.ts'
import { STEP_LABELS, type StepKind } from '../../contract/steps.ts'
import { useLayout } from '../shell/layout.ts'
import type { MenuItem } from '../ui/popup-menu.ts'
import { useView } from '../view/use-view.ts'
import { isDated, isNumber, KINDS, suitsKind } from './kinds.ts'
import { newStep } from './new-step.ts'

const LABELS: Partial<Record<StepKind, string>> = {
  rename: 'Rename',
  drop: 'Remove the column',
  group: 'Group by it',
}

/** The few that a column of its type most often needs. */
function likelyKinds(column: Column): StepKind[] {
  if (isNested(column.type)) return ['flatten', 'unnest']
  if (isText(column)) return ['type', 'replace', 'split', 'missing', 'group']
  if (isDated(column)) return ['date-part', 'type', 'group']
  if (!isNumber(column)) return ['type', 'date-part', 'fill', 'group']
  const isEpoch = column.examples.some((text) => /^\d{10}(\d{3}){0,2}$/.test(text))
  const times: StepKind[] = isEpoch ? ['unix-time'] : /time|hhmm/i.test(column.name) ? ['clock'] : []
  return [...times, 'compute', 'type', 'fill', 'group']
}

/** The steps that a column's menu offers. They go after those that the grid shows. */
export function useColumnSteps() {
  const { columns, placeShown, insertSteps } = useView()
  const layout = useLayout()

  function likelySteps(column: Column): MenuItem[] {
    const kinds: StepKind[] = [...likelyKinds(column), 'rename', 'drop']
    return kinds
      .filter((kind) => suitsKind(kind, column))
      .map((kind) => ({
        label: LABELS[kind] ?? STEP_LABELS[kind],
        icon: KINDS[kind].icon,
        run() {
          const place = placeShown.value
          insertSteps(place, [newStep(kind, columns.value, column)], place)
        },
      }))
  }

  const anyStep = (column: Column, label: string): MenuItem => ({
    label,
    icon: Plus,
    run: () => Object.assign(layout, { stepsOpen: true, stepPicker: { column } }),
  })

  return { likelySteps, anyStep }
}
