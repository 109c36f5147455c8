<script setup lang="ts">
import { LoaderCircle, PanelRight } from '@lucide/vue'
import { watchDebounced } from '@vueuse/core'
import { computed, onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch } from 'vue'
import type { Position, Range } from '../grid/geometry.ts'
import VirtualGrid from '../grid/VirtualGrid.vue'
import { useLayout } from '../shell/layout.ts'
import { counted } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { keyboardIsFree } from '../ui/keys.ts'
import { type Point, usePopupMenu } from '../ui/popup-menu.ts'
import SegmentedControl from '../ui/SegmentedControl.vue'
import FilterBar from '../view/FilterBar.vue'
import NoMatches from '../view/NoMatches.vue'
import { useRowCount } from '../view/use-row-count.ts'
import { useView } from '../view/use-view.ts'
import ViewFailure from '../view/ViewFailure.vue'
import CellViewer from './CellViewer.vue'
import ColumnHeader from './ColumnHeader.vue'
import GoTo from './GoTo.vue'
import { useGridActions } from './use-grid-actions.ts'
import { useGridColumns } from './use-grid-columns.ts'
import { useRows } from './use-rows.ts'

const RESIZE_STEP = 24

const {
  dataset,
  columns: shownColumns,
  shown,
  live,
  tab,
  view,
  draft,
  update,
  cycleSort,
  showProfile,
} = useView()
const layout = useLayout()
const menu = usePopupMenu()
const actions = useGridActions()
const grid = useTemplateRef('grid')

const scroll = shallowRef({ ...tab.value.scroll })
const saveScroll = (): void => update({ scroll: scroll.value })
watchDebounced(scroll, saveScroll, { debounce: 300 })
onBeforeUnmount(saveScroll)
watch(
  () => JSON.stringify(view.value),
  () => {
    scroll.value = { ...scroll.value, row: 0 }
    grid.value?.goToTop()
  },
)

const visible = shallowRef<Range>()
const { columns, fit, resize } = useGridColumns()
const matching = useRowCount()
const {
  cell,
  rowCount,
  stale,
  fetching,
  failure: rowsFailure,
  reload,
} = useRows(visible, matching.count, fit)
const failure = computed(() => matching.failure.value ?? rowsFailure.value)

/** What the grid is waiting for. It shows only once the wait is long enough to notice. */
const activity = computed(() => {
  if (failure.value) return ''
  if (fetching.value) return view.value.sort.length > 0 ? 'Putting the rows in order' : 'Fetching rows'
  return matching.count.value === undefined ? 'Counting' : ''
})

const selected = computed(() => {
  const { top = 0, bottom = 0, left = 0, right = 0 } = grid.value?.selection ?? {}
  return bottom > top || right > left
    ? `${counted(bottom - top + 1, 'row')} × ${counted(right - left + 1, 'column')} selected`
    : ''
})

const showMenu = (at: Point): void =>
  menu.show(at, ...actions.cellGroups(grid.value!.cursor, grid.value!.selection))
const copy = (withNames: boolean): unknown =>
  rowCount.value > 0 && actions.copy(grid.value!.selection, withNames)

function onKey(event: KeyboardEvent): void {
  const { column, width } = columns.value[grid.value!.cursor.column]
  const keys: Partial<Record<string, () => unknown>> = {
    'mod+c': () => copy(event.shiftKey),
    'alt+arrowleft': () => resize(column, width - RESIZE_STEP),
    'alt+arrowright': () => resize(column, width + RESIZE_STEP),
    s: () => cycleSort(column, event.shiftKey),
    f: () => (draft.value = { column }),
    p: () => showProfile(column),
    escape: () => (layout.viewerOpen = false),
  }
  const modifier = event.ctrlKey || event.metaKey ? 'mod+' : event.altKey ? 'alt+' : ''
  const action = keys[modifier + event.key.toLowerCase()]
  if (action) event.preventDefault()
  action?.()
}

function go(target: Partial<Position>): void {
  grid.value?.goTo({ ...grid.value.cursor, ...target })
  grid.value?.focus()
}

// What a step does may be far off to the side.
watch(
  [() => shown.value?.subject, grid],
  ([subject]) => {
    const column = shownColumns.value.findIndex(({ name }) => name === subject)
    if (column >= 0) grid.value?.goTo({ row: 0, column })
  },
  { flush: 'post' },
)

onMounted(() => keyboardIsFree() && grid.value?.focus())
</script>

<template>
  <FilterBar :likely="shownColumns[grid?.cursor.column ?? 0]">
    <SegmentedControl
      label="Values"
      :options="{ formatted: 'Formatted', plain: 'Plain' }"
      :model-value="layout.formatted ? 'formatted' : 'plain'"
      @update:model-value="layout.formatted = $event === 'formatted'"
    />
    <IconButton
      :icon="PanelRight"
      label="Value viewer"
      :aria-pressed="layout.viewerOpen"
      @click="layout.viewerOpen = !layout.viewerOpen"
    />
  </FilterBar>

  <ViewFailure
    v-if="failure"
    title="These rows cannot be shown"
    :failure
    @retry="(matching.retry(), reload())"
  />
  <NoMatches v-else-if="matching.count.value === 0 || columns.length === 0" />
  <div v-else class="split">
    <VirtualGrid
      ref="grid"
      v-model:scroll="scroll"
      :label="dataset.name"
      :columns
      :row-count
      :cell
      :busy="stale || !live.isCurrent.value"
      @visible="visible = $event"
      @open="layout.viewerOpen = true"
      @menu="showMenu"
      @keydown="onKey"
      @copy.prevent="copy(false)"
    >
      <template #header="{ column, width, attributes }">
        <ColumnHeader v-bind="attributes" :column :width @resize="resize(column, $event)" />
      </template>
    </VirtualGrid>
    <CellViewer
      v-if="layout.viewerOpen && grid && rowCount"
      :row="grid.cursor.row"
      :column="shownColumns[grid.cursor.column]"
    />
  </div>

  <footer class="row small muted figures">
    <span role="status" aria-label="Rows shown">{{ matching.summary.value }}</span>
    <span v-if="activity" class="activity row"><LoaderCircle class="spin accent" /> {{ activity }}</span>
    <span class="selected cut grow">{{ selected }}</span>
    <GoTo :columns="shownColumns" @go="go" />
  </footer>
</template>

<style scoped>
footer {
  flex: none;
  height: 32px;
  padding: 0 12px 0 16px;
  border-top: 1px solid var(--line);
}

.activity {
  animation: appear 0.3s 0.4s both;
}

.selected {
  text-align: right;
}
</style>
