import { ArrowDown, ArrowUp, CopyPlus, Eye, EyeOff, Trash2 } from '@lucide/vue'
import type { Ref } from 'vue'
import type { Step } from '../../contract/steps.ts'
import { AS_READ } from '../datasets/tabs.ts'
import type { MenuItem } from '../ui/popup-menu.ts'
import { moved, useReorder } from './use-reorder.ts'

/** What can be done to the steps of a list, of which one may be `opened`. */
export function useStepEdits(
  list: Readonly<Ref<HTMLElement | null>>,
  steps: Ref<Step[]>,
  opened: Ref<number | undefined>,
) {
  /** The open step stays open, wherever it goes. */
  function rearrange(places: number[]): void {
    const { value: before } = opened
    steps.value = places.map((place) => steps.value[place])
    if (before !== undefined && before !== AS_READ)
      opened.value = places.includes(before) ? places.indexOf(before) : undefined
  }
  const places = (): number[] => [...steps.value.keys()]
  const reorder = useReorder(
    list,
    'step',
    () => steps.value.length,
    (from, to) => rearrange(moved(places(), from, to)),
  )

  const change = (index: number, step: Step): unknown => (steps.value = steps.value.with(index, step))
  const turn = (index: number): unknown =>
    change(index, { ...steps.value[index], disabled: steps.value[index].disabled ? undefined : true })

  function remove(index: number): void {
    const next = Math.min(index, steps.value.length - 2)
    rearrange(places().toSpliced(index, 1))
    void reorder.focus(next)
  }

  function toggle(index: number): void {
    if (!reorder.isDragging()) opened.value = opened.value === index ? undefined : index
  }

  function close(index: number): void {
    opened.value = undefined
    void reorder.focus(index)
  }

  function actions(index: number): MenuItem[] {
    const move = (label: string, by: number): MenuItem[] =>
      steps.value[index + by]
        ? [
            {
              label: `Move ${label.toLowerCase()}`,
              icon: by < 0 ? ArrowUp : ArrowDown,
              shortcut: `Alt+${label}`,
              run: () => reorder.shift(index, index + by),
            },
          ]
        : []
    const isOff = steps.value[index].disabled
    return [
      ...move('Up', -1),
      ...move('Down', 1),
      { label: 'Duplicate', icon: CopyPlus, run: () => rearrange(places().toSpliced(index, 0, index)) },
      {
        label: isOff ? 'Turn on' : 'Turn off',
        icon: isOff ? Eye : EyeOff,
        shortcut: 'D',
        run: () => turn(index),
      },
      { label: 'Remove', icon: Trash2, shortcut: 'Delete', run: () => remove(index) },
    ]
  }

  return { reorder, change, turn, remove, toggle, close, actions }
}
