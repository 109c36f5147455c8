<script setup lang="ts">
import { computed, useTemplateRef, watch } from 'vue'
import { formatCount } from '../ui/format.ts'
import type { Point } from '../ui/popup-menu.ts'
import {
  type Cell,
  edgesOf,
  type GridColumn,
  integersFrom,
  isInside,
  type Position,
  type Range,
  ROW_HEIGHT,
} from './geometry.ts'
import GridRow from './GridRow.vue'
import GridScrollbar from './GridScrollbar.vue'
import { useSelection } from './use-selection.ts'
import { type Scroll, useViewport } from './use-viewport.ts'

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
const viewport = useViewport(cells, scroll, () => rowCount, edges)
const { width, fullWidth, pageRows, position, visible, scrollTo, cellAt, onWheel } = viewport
const gutter = computed(() => Math.max(44, formatCount(rowCount).length * 7 + 20))
/** Rows take turns in this many elements, so that a jump builds none anew. */
const slots = computed(() => Math.ceil(pageRows.value) + 2)
watch(visible, (range) => emit('visible', range), { immediate: true })

const {
  cursor,
  selection,
  moveTo,
  goTo,
  goToTop,
  onPress,
  onKey: selectByKey,
} = useSelection(viewport, () => ({ rows: rowCount, columns: columns.length }), scroll.value.row)

function onKey(event: KeyboardEvent): void {
  if (event.target !== root.value || event.altKey) return
  const opens = event.key === 'Enter' || event.key === ' '
  if (opens) emit('open')
  if (opens || selectByKey(event)) event.preventDefault()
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
          :key="row % slots"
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
