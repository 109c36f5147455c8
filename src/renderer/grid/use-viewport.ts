import { clamp, useElementSize } from '@vueuse/core'
import { computed, type Ref } from 'vue'
import { columnAt, type Position, type Range, ROW_HEIGHT } from './geometry.ts'

export interface Scroll {
  /** The row at the top, with the fraction of it that is hidden. */
  row: number
  left: number
}

/**
 * Which cells are in sight. The browser cannot scroll the grid, since an element may be only about 33 million
 * pixels high, a million rows. So the position is kept here, in rows.
 */
export function useViewport(
  cells: Readonly<Ref<HTMLElement | null>>,
  scroll: Ref<Scroll>,
  rowCount: () => number,
  edges: Readonly<Ref<number[]>>,
) {
  const { width, height } = useElementSize(cells)
  const pageRows = computed(() => height.value / ROW_HEIGHT)
  const fullWidth = computed(() => edges.value.at(-1) ?? 0)

  const within = ({ row, left }: Scroll): Scroll => ({
    row: clamp(row, 0, Math.max(0, rowCount() - pageRows.value)),
    left: Math.round(clamp(left, 0, Math.max(0, fullWidth.value - width.value))),
  })
  const position = computed(() => within(scroll.value))
  const scrollTo = (change: Partial<Scroll>): Scroll =>
    (scroll.value = within({ ...position.value, ...change }))

  const visible = computed<Range>(() => {
    const { row, left } = position.value
    return {
      top: Math.floor(row),
      bottom: Math.min(Math.ceil(row + pageRows.value), rowCount()) - 1,
      left: columnAt(edges.value, left),
      right: Math.min(columnAt(edges.value, left + width.value), edges.value.length - 2),
    }
  })

  function reveal({ row, column }: Position): void {
    const now = position.value
    scrollTo({
      row: Math.min(row, Math.max(now.row, row + 1 - pageRows.value)),
      left: Math.min(edges.value[column], Math.max(now.left, edges.value[column + 1] - width.value)),
    })
  }

  /** The cell at a point of the window. Its row may lie outside the grid. */
  function cellAt({ x, y }: { x: number; y: number }): Position {
    const box = cells.value!.getBoundingClientRect()
    const { row, left } = position.value
    return {
      row: Math.floor(row + (y - box.y) / ROW_HEIGHT),
      column: columnAt(edges.value, left + x - box.x),
    }
  }

  function onWheel({ deltaX, deltaY, shiftKey }: WheelEvent): void {
    const [across, down] = shiftKey && deltaX === 0 ? [deltaY, 0] : [deltaX, deltaY]
    scrollTo({ row: position.value.row + down / ROW_HEIGHT, left: position.value.left + across })
  }

  return { cells, edges, width, fullWidth, pageRows, position, visible, scrollTo, reveal, cellAt, onWheel }
}

export type Viewport = ReturnType<typeof useViewport>
