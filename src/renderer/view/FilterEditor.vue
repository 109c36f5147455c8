<script setup lang="ts">
import { computed, onMounted, ref, useTemplateRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Filter } from '../../contract/view.ts'
import ConditionFields from './ConditionFields.vue'
import { newCondition, operatorsFor, withOperator } from './filters.ts'
import { useView } from './use-view.ts'

const { first, replaces } = defineProps<{ first: Column; replaces?: Filter }>()
const { columns, draft, bySourceName, addFilter } = useView()
const form = useTemplateRef('form')

const filter = ref<Filter>(replaces ? { ...replaces } : newCondition(first.sourceName, first))
const column = computed(() => bySourceName.value.get(filter.value.column) ?? first)
const sourceName = computed({
  get: () => filter.value.column,
  set(name) {
    filter.value.column = name
    filter.value = withOperator(filter.value, operatorsFor(column.value)[0])
  },
})

onMounted(() => form.value?.querySelector('input')?.select())

function apply(): void {
  addFilter(filter.value, replaces)
  draft.value = null
}
</script>

<template>
  <form ref="form" class="form" aria-label="Filter" @submit.prevent="apply">
    <label>
      <span>Column</span>
      <select v-model="sourceName" class="field">
        <option v-for="choice in columns" :key="choice.sourceName" :value="choice.sourceName">
          {{ choice.name }}
        </option>
      </select>
    </label>
    <ConditionFields v-model="filter" :column />
    <div class="actions row"><button class="button primary">Apply</button></div>
  </form>
</template>

<style scoped>
.actions {
  grid-column: 1 / -1;
  justify-content: flex-end;
  margin-top: 4px;
}
</style>
