<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import type { CategorySummary, Store } from '../../../contract/catalog.ts'
import type { DateRange } from '../../../contract/recipe.ts'
import { api } from '../../connection/client.ts'
import { useQuery } from '../../connection/use-query.ts'
import FailureText from '../../ui/FailureText.vue'
import RemovableChip from '../../ui/RemovableChip.vue'
import CalendarPanel from '../calendar/CalendarPanel.vue'
import { useCatalog } from '../catalog.ts'
import { spellRange } from '../dates.ts'
import FileList from '../FileList.vue'
import CategoryFacts from './CategoryFacts.vue'
import type { Category } from './use-category.ts'

const { category } = defineProps<{ store: Store; category: Category; summary: CategorySummary }>()
const range = defineModel<DateRange>('range', { required: true })
const emit = defineEmits<{ showColumns: [] }>()
const catalog = useCatalog()
const { result: calendar, failure } = useQuery(category.version, () => api.calendar(category.name))

const date = ref<string>()
const listed = computed(() => (date.value ? { from: date.value, to: date.value } : range.value))
watch(range, () => (date.value = undefined))

function listMore(): void {
  if (date.value) date.value = undefined
  else range.value = {}
}
</script>

<template>
  <div class="overview pane">
    <CategoryFacts class="part" :category :summary @show-columns="emit('showColumns')" />
    <CalendarPanel
      v-if="calendar?.slots.length"
      v-model="date"
      class="part"
      :calendar
      :range
      @range="range = $event"
    />
    <FailureText v-else-if="failure" class="part" role="alert" :failure />
    <p v-else-if="calendar !== undefined && summary.files" class="part muted">
      {{ summary.dateDoubt ?? 'No calendar, since no file’s name gives a date.' }}
      <button class="link" @click="catalog.showStore(store.path, 'rules')">Set a date pattern</button>
    </p>
    <FileList class="list" :store :scope="{ category: category.name.category, ...listed }" one-category>
      <h3>Files</h3>
      <RemovableChip v-if="listed.from || listed.to" :label="spellRange(listed)" @remove="listMore">
        <span class="cut">{{ spellRange(listed) }}</span>
      </RemovableChip>
      <button v-if="date" class="link small" @click="range = listed">Use as the range</button>
    </FileList>
  </div>
</template>

<style scoped>
.overview {
  overflow: auto;
}

.part {
  flex: none;
  padding: 12px 16px;
  border-bottom: 1px solid var(--line);
}

.overview > .list {
  min-height: 200px;
}
</style>
