import { nextTick, type Ref, shallowRef } from 'vue'
import { followDrag } from '../ui/drag.ts'

/** A press that moves less than this is a click. */
const SLACK = 4

export const moved = <Item>(items: Item[], from: number, to: number): Item[] =>
  items.toSpliced(from, 1).toSpliced(to, 0, items[from])

/** Moves the items of a list by dragging and by Alt with an arrow. Each has its index as `data-<mark>`. */
export function useReorder(
  list: Readonly<Ref<HTMLElement | null>>,
  mark: string,
  count: () => number,
  move: (from: number, to: number) => void,
) {
  const drag = shallowRef<{ from: number; to: number }>()
  const items = (): HTMLElement[] => [...(list.value?.querySelectorAll<HTMLElement>(`[data-${mark}]`) ?? [])]

  async function focus(place: number): Promise<void> {
    await nextTick()
    const item = items().find(({ dataset }) => dataset[mark] === String(place))
    item?.querySelector('button')?.focus()
  }

  function onPress(press: PointerEvent, from: number): void {
    function follow({ y }: PointerEvent): void {
      if (!drag.value && Math.abs(y - press.y) < SLACK) return
      const over = items().findLast((item) => item.getBoundingClientRect().top <= y) ?? items()[0]
      over.scrollIntoView({ block: 'nearest' })
      drag.value = { from, to: Number(over.dataset[mark]) }
    }
    followDrag(press, follow, () => {
      const to = drag.value?.to ?? from
      // The click that ends a drag comes after this, and must still see that it was one.
      setTimeout(() => (drag.value = undefined))
      if (to !== from) shift(from, to)
    })
  }

  function shift(from: number, to: number): void {
    move(from, to)
    void focus(to)
  }

  function onKey(event: KeyboardEvent, place: number): void {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key]
    if (!by) return
    event.preventDefault()
    if (place + by < 0 || place + by >= count()) return
    if (event.altKey) shift(place, place + by)
    else void focus(place + by)
  }

  /** The classes of an item during a drag. */
  function looks(place: number): Record<string, boolean> {
    const { from = -1, to = -1 } = drag.value ?? {}
    return {
      dragged: place === from,
      'drop-above': place === to && to < from,
      'drop-below': place === to && to > from,
    }
  }

  return { isDragging: () => drag.value !== undefined, onPress, onKey, shift, focus, looks }
}
