<script setup lang="ts">
import { ListFilter, Workflow } from '@lucide/vue'
import { watchDebounced } from '@vueuse/core'
import { computed, ref, useTemplateRef, watch } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Step } from '../../contract/steps.ts'
import { onCommands } from '../shell/commands.ts'
import PopoverPanel from '../ui/PopoverPanel.vue'
import RemovableChip from '../ui/RemovableChip.vue'
import SearchField from '../ui/SearchField.vue'
import FilterChip from './FilterChip.vue'
import FilterEditor from './FilterEditor.vue'
import { useView } from './use-view.ts'

const TYPING_PAUSE_MS = 200

/** A new filter starts on the `likely` column. */
const { likely } = defineProps<{ likely?: Column }>()
const {
  tab,
  takesSteps,
  view,
  bySourceName,
  steps,
  placeShown,
  draft,
  isFiltered,
  update,
  clearFilters,
  insertSteps,
} = useView()
const field = useTemplateRef('field')

const typed = ref(tab.value.search)
watchDebounced(typed, (search) => update({ search }), { debounce: TYPING_PAUSE_MS })
watch(
  () => tab.value.search,
  (search) => (typed.value = search),
)

const editing = computed({
  get: () => draft.value !== null,
  set: (open) => (draft.value = open && likely ? { column: likely } : null),
})

const origin = computed(() => (view.value.selection?.report === 'checks' ? 'checks' : 'report'))

const asSteps = computed((): Step[] => {
  const { filters: conditions, sort: by } = view.value
  if (!takesSteps.value) return []
  return [
    ...(conditions.length > 0 ? [{ kind: 'filter' as const, conditions }] : []),
    ...(by.length > 0 ? [{ kind: 'sort' as const, by }] : []),
  ]
})

/** They go after the steps whose result they were made on. */
function makeSteps(): void {
  const [place, added] = [placeShown.value, asSteps.value]
  insertSteps(place, added, place < steps.value.length ? place + added.length - 1 : undefined)
  update({ filters: tab.value.filters.filter(({ column }) => !bySourceName.value.has(column)), sort: [] })
}

onCommands({ search: () => field.value?.focus(), 'add-filter': () => (editing.value = true) })
</script>

<template>
  <div class="bar toolbar row">
    <div class="filters row grow">
      <SearchField ref="field" v-model="typed" class="search" label="Search all columns" />
      <PopoverPanel v-model:open="editing" align="start">
        <template #trigger>
          <button class="button quiet"><ListFilter /> Filter</button>
        </template>
        <FilterEditor v-if="draft" :first="draft.column" :replaces="draft.replaces" />
      </PopoverPanel>
      <RemovableChip
        v-if="view.selection"
        :label="`From the ${origin}`"
        @remove="update({ selection: null })"
      >
        <button
          class="cut"
          :title="`${view.selection.label}\nBack to the ${origin}`"
          @click="update({ section: origin })"
        >
          {{ view.selection.label }}
        </button>
      </RemovableChip>
      <FilterChip v-for="(filter, index) in tab.filters" :key="index" :filter />
      <button v-if="isFiltered" class="button quiet" @click="clearFilters">Clear</button>
      <button
        v-if="asSteps.length"
        class="button quiet"
        title="Keep the filters and the order as steps, which Convert and recipes follow"
        @click="makeSteps"
      >
        <Workflow /> Turn into steps
      </button>
    </div>
    <slot />
  </div>
</template>

<style scoped>
.bar {
  align-items: flex-start;
  padding: 8px 12px;
}

.filters {
  flex-wrap: wrap;
  gap: 6px;
}

.search {
  flex: 1 1 110px;
  max-width: 220px;
}
</style>
