import { clamp } from '@vueuse/core'
import { computed, shallowRef, watch } from 'vue'
import { followDrag } from '../ui/drag.ts'
import { columnAt, isInside, moveByKey, type Position, rangeBetween } from './geometry.ts'
import type { Viewport } from './use-viewport.ts'

const DRAG_SCROLL_MS = 60

/** The cursor and the selected range, as keys and the pointer move them. */
export function useSelection(
  viewport: Viewport,
  size: () => { rows: number; columns: number },
  firstRow: number,
) {
  const { cells, edges, width, pageRows, position, visible, scrollTo, reveal, cellAt } = viewport
  const inGrid = ({ row, column }: Position): Position => ({
    row: clamp(row, 0, Math.max(0, size().rows - 1)),
    column: clamp(column, 0, Math.max(0, size().columns - 1)),
  })
  /** The selection runs from the cursor, which stays put, to its moving end. */
  const start = { row: Math.ceil(firstRow), column: visible.value.left }
  const ends = shallowRef({ cursor: start, end: start })
  const cursor = computed(() => inGrid(ends.value.cursor))
  const end = computed(() => inGrid(ends.value.end))
  const selection = computed(() => rangeBetween(cursor.value, end.value))

  function moveTo(target: Position, extend = false): void {
    const end = inGrid(target)
    ends.value = { cursor: extend ? cursor.value : end, end }
    reveal(end)
  }

  function onPress(press: PointerEvent): void {
    if (cellAt(press).row >= size().rows) return
    const wholeRows = press.x < cells.value!.getBoundingClientRect().x
    const anchor = press.shiftKey ? cursor.value : cellAt(press)
    let pointer = press
    function extend(): void {
      const target = cellAt(pointer)
      ends.value = wholeRows
        ? { cursor: { ...anchor, column: 0 }, end: { ...target, column: Infinity } }
        : { cursor: anchor, end: target }
    }
    // Holding the pointer past an edge keeps scrolling.
    const timer = setInterval(() => {
      if (pointer === press || !cells.value) return
      extend()
      reveal(wholeRows ? { row: end.value.row, column: visible.value.left } : end.value)
    }, DRAG_SCROLL_MS)
    extend()
    followDrag(
      press,
      (move) => ((pointer = move), extend()),
      () => clearInterval(timer),
    )
  }

  function goTo(target: Position): void {
    scrollTo({ row: Math.floor(target.row - pageRows.value / 3) })
    moveTo(target)
  }

  /** For when the rows have changed. The columns stay where they are. */
  function goToTop(): void {
    const start = { row: 0, column: clamp(cursor.value.column, visible.value.left, visible.value.right) }
    ends.value = { cursor: start, end: start }
  }

  // A panel that opens beside the grid must not hide the cell it is about.
  watch(width, (now, before) => {
    const inSightBefore = { ...visible.value, right: columnAt(edges.value, position.value.left + before) }
    if (now < before && isInside(cursor.value, inSightBefore)) reveal(cursor.value)
  })

  /** Says whether the key was one that selects. */
  function onKey({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
    const jump = ctrlKey || metaKey
    const target = moveByKey(key, jump, shiftKey ? end.value : cursor.value, Math.floor(pageRows.value))
    const all = jump && key === 'a'
    if (target) moveTo(target, shiftKey)
    if (all) ends.value = { cursor: { row: 0, column: 0 }, end: { row: Infinity, column: Infinity } }
    return all || target !== undefined
  }

  return { cursor, selection, moveTo, goTo, goToTop, onPress, onKey }
}
