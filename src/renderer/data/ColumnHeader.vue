<script setup lang="ts">
import { ArrowDown, ArrowUp, ChevronDown } from '@lucide/vue'
import { computed } from 'vue'
import type { Column } from '../../contract/columns.ts'
import ColumnTitle from '../grid/ColumnTitle.vue'
import { MAX_COLUMN_WIDTH, MIN_COLUMN_WIDTH } from '../grid/geometry.ts'
import MiniProfile from '../profile/MiniProfile.vue'
import { useProfile } from '../profile/use-profile.ts'
import IconButton from '../ui/IconButton.vue'
import { usePopupMenu } from '../ui/popup-menu.ts'
import ResizeHandle from '../ui/ResizeHandle.vue'
import { useView } from '../view/use-view.ts'
import { useGridActions } from './use-grid-actions.ts'

const { column } = defineProps<{ column: Column; width: number }>()
const emit = defineEmits<{ resize: [width?: number] }>()

const { tab, total, cycleSort, showProfile } = useView()
const { columnGroups } = useGridActions()
const menu = usePopupMenu()
const { result, failure, loading } = useProfile(() => column, 'whole')
const profile = computed(() => (loading.value || total.rows.value === undefined ? undefined : result.value))

const sorted = computed(() => tab.value.sort.find((key) => key.column === column.sourceName))
const rank = computed(() =>
  sorted.value && tab.value.sort.length > 1 ? tab.value.sort.indexOf(sorted.value) + 1 : '',
)
</script>

<template>
  <div
    class="header"
    :aria-label="column.name"
    :aria-sort="sorted && (sorted.descending ? 'descending' : 'ascending')"
    @contextmenu.stop.prevent="menu.show($event, ...columnGroups(column))"
    @mousedown.prevent
  >
    <button
      class="sort"
      tabindex="-1"
      :aria-label="`Sort by ${column.name}`"
      @click="cycleSort(column, $event.shiftKey)"
    >
      <ColumnTitle class="grow" :column />
      <span v-if="sorted" class="order accent small"
        ><ArrowDown v-if="sorted.descending" /><ArrowUp v-else />{{ rank }}</span
      >
    </button>
    <IconButton
      class="more compact"
      tabindex="-1"
      :icon="ChevronDown"
      :label="`Actions for ${column.name}`"
      @click="menu.dropDown($event, ...columnGroups(column))"
    />
    <button
      class="profile"
      tabindex="-1"
      :aria-label="`Profile of ${column.name}`"
      @click="showProfile(column)"
    >
      <MiniProfile :profile :failure :rows="total.rows.value ?? 0" />
    </button>
    <ResizeHandle
      :model-value="width"
      :min="MIN_COLUMN_WIDTH"
      :max="MAX_COLUMN_WIDTH"
      @update:model-value="emit('resize', $event)"
      @dblclick="emit('resize')"
    />
  </div>
</template>

<style scoped>
.header:hover {
  background: var(--hover);
}

.sort,
.profile {
  display: flex;
  width: 100%;
}

.profile {
  margin-top: 4px;
}

.order {
  display: flex;
  align-items: center;
  height: 19px;
  margin-right: -4px;
}

.more.button.compact {
  position: absolute;
  top: 25px;
  right: 5px;
  height: 18px;
}

.header:not(:hover) .more {
  opacity: 0;
}
</style>
