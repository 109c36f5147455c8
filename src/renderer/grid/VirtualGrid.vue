<script setup lang="ts">
import { clamp } from '@vueuse/core'
import { computed, shallowRef, useTemplateRef, watch } from 'vue'
import { followDrag } from '../ui/drag.ts'
import { formatCount } from '../ui/format.ts'
import type { Point } from '../ui/popup-menu.ts'
import {
  type Cell,
  columnAt,
  edgesOf,
  type GridColumn,
  integersFrom,
  isInside,
  moveByKey,
  type Position,
  type Range,
  rangeBetween,
  ROW_HEIGHT,
} from './geometry.ts'
import GridRow from './GridRow.vue'
import GridScrollbar from './GridScrollbar.vue'
import { type Scroll, useViewport } from './use-viewport.ts'

const DRAG_SCROLL_MS = 60

const { columns, rowCount } = defineProps<{
  label: string
  columns: GridColumn[]
  rowCount: number
  cell: (position: Position) => Cell
  busy?: boolean
}>()
const scroll = defineModel<Scroll>('scroll', { default: () => ({ row: 0, left: 0 }) })
const emit = defineEmits<{ visible: [range: Range]; open: []; menu: [at: Point] }>()

const root = useTemplateRef('root')
const cells = useTemplateRef('cells')
const edges = computed(() => edgesOf(columns))
const { width, fullWidth, pageRows, position, visible, scrollTo, reveal, cellAt, onWheel } = useViewport(
  cells,
  scroll,
  () => rowCount,
  edges,
)
const gutter = computed(() => Math.max(44, formatCount(rowCount).length * 7 + 20))
watch(visible, (range) => emit('visible', range), { immediate: true })

const inGrid = ({ row, column }: Position): Position => ({
  row: clamp(row, 0, Math.max(0, rowCount - 1)),
  column: clamp(column, 0, Math.max(0, columns.length - 1)),
})
/** The selection runs from the cursor, which stays put, to its moving end. */
const start = { row: Math.ceil(scroll.value.row), column: visible.value.left }
const ends = shallowRef({ cursor: start, end: start })
const cursor = computed(() => inGrid(ends.value.cursor))
const end = computed(() => inGrid(ends.value.end))
const selection = computed(() => rangeBetween(cursor.value, end.value))

function moveTo(target: Position, extend = false): void {
  const end = inGrid(target)
  ends.value = { cursor: extend ? cursor.value : end, end }
  reveal(end)
}

function onKey(event: KeyboardEvent): void {
  const { key, shiftKey, altKey } = event
  if (event.target !== root.value || altKey) return
  const jump = event.ctrlKey || event.metaKey
  const target = moveByKey(key, jump, shiftKey ? end.value : cursor.value, Math.floor(pageRows.value))
  if (target) moveTo(target, shiftKey)
  else if (jump && key === 'a')
    ends.value = { cursor: { row: 0, column: 0 }, end: { row: Infinity, column: Infinity } }
  else if (key === 'Enter' || key === ' ') emit('open')
  else return
  event.preventDefault()
}

function onPress(press: PointerEvent): void {
  if (cellAt(press).row >= rowCount) return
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

function onContextMenu(event: MouseEvent): void {
  if (rowCount === 0) return
  // From the keyboard, the event is on the grid itself and has no useful point.
  if (event.target === root.value) {
    const box = root.value?.querySelector('.cursor')?.getBoundingClientRect()
    return emit('menu', box ? { x: box.left, y: box.bottom } : event)
  }
  if (!isInside(cellAt(event), selection.value)) moveTo(cellAt(event))
  emit('menu', event)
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

defineExpose({ cursor, selection, goTo, goToTop, focus: () => root.value?.focus() })
</script>

<template>
  <div
    ref="root"
    class="grid"
    role="grid"
    tabindex="0"
    aria-readonly="true"
    aria-multiselectable="true"
    :aria-label="label"
    :aria-busy="busy"
    :aria-rowcount="rowCount + 1"
    :aria-colcount="columns.length + 1"
    :aria-activedescendant="`cell-${cursor.row}-${cursor.column}`"
    :style="{
      '--row-height': `${ROW_HEIGHT}px`,
      '--gutter': `${gutter}px`,
      '--strip-shift': `${edges[visible.left] - position.left}px`,
    }"
    @wheel.passive="onWheel"
    @keydown="onKey"
    @contextmenu.prevent="onContextMenu"
  >
    <div class="head" role="row" aria-rowindex="1">
      <div class="corner" />
      <div class="strip" role="presentation">
        <template v-for="index in integersFrom(visible.left, visible.right)" :key="index">
          <slot
            name="header"
            v-bind="columns[index]"
            :attributes="{
              role: 'columnheader',
              'aria-colindex': index + 2,
              class: 'grid-header',
              style: { width: `${columns[index].width}px` },
            }"
          />
        </template>
      </div>
    </div>
    <div class="body" role="rowgroup" @pointerdown.left="onPress" @dblclick="emit('open')">
      <div ref="cells" class="cells" />
      <div
        class="rows"
        role="presentation"
        :style="{ translate: `0 ${Math.round((visible.top - position.row) * ROW_HEIGHT)}px` }"
      >
        <GridRow
          v-for="row in integersFrom(visible.top, visible.bottom)"
          :key="row"
          :row
          :first="visible.left"
          :last="visible.right"
          :columns
          :cell
          :cursor
          :selection
        />
      </div>
    </div>
    <GridScrollbar
      axis="y"
      :position="position.row"
      :page="pageRows"
      :total="rowCount"
      @scroll="scrollTo({ row: $event })"
    />
    <GridScrollbar
      axis="x"
      :position="position.left"
      :page="width"
      :total="fullWidth"
      @scroll="scrollTo({ left: $event })"
    />
  </div>
</template>

<style scoped>
.grid {
  --cursor-colour: var(--line-strong);
  display: grid;
  flex: 1;
  grid-template: auto minmax(0, 1fr) 13px / minmax(0, 1fr) 13px;
  min-width: 0;
  min-height: 0;
  outline: none;

  &:focus {
    --cursor-colour: var(--accent);
  }
}

.head {
  display: flex;
  grid-column: 1 / -1;
  overflow: clip;
  border-bottom: 1px solid var(--line-strong);
}

.corner {
  z-index: 3;
  flex: 0 0 var(--gutter);
  border-right: 1px solid var(--line);
  background: var(--surface);
}

.strip {
  display: flex;
  translate: var(--strip-shift);
}

.strip > :deep(.grid-header) {
  position: relative;
  flex: none;
  padding: 7px 10px;
  border-right: 1px solid var(--line);
}

.body {
  position: relative;
  overflow: clip;
}

/* Measures the area right of the row numbers. */
.cells {
  position: absolute;
  inset: 0 0 0 var(--gutter);
  pointer-events: none;
}

[aria-busy='true'] .rows {
  opacity: 0.45;
  transition: opacity 0.2s 0.2s;
}
</style>
