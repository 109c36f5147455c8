<script setup lang="ts">
import { computed } from 'vue'
import type { Frequency } from '../../contract/checks.ts'
import { oneLine } from '../ui/values.ts'
import { useView } from '../view/use-view.ts'
import { useChecks } from './context.ts'
import FrequencyTable from './FrequencyTable.vue'

const counted = defineModel<string>()
const { dataset, bySourceName } = useView()
const { live } = useChecks()
const column = computed(() => bySourceName.value.get(counted.value ?? '') ?? dataset.value.columns[0])
const whole = computed(() => ({ datasetId: dataset.value.id, filters: [], search: '', sort: [] }))

const showRows = ({ value, rows }: Frequency): void =>
  live?.showRows(rows, `${column.value.name} ${value === null ? 'is missing' : `= “${oneLine(value)}”`}`)
</script>

<template>
  <FrequencyTable class="part" :column :view="whole" @pick="showRows">
    <select
      class="field"
      aria-label="Column"
      :value="column.sourceName"
      @change="counted = ($event.target as HTMLSelectElement).value"
    >
      <option v-for="{ name, sourceName } in dataset.columns" :key="sourceName" :value="sourceName">
        {{ name }}
      </option>
    </select>
  </FrequencyTable>
</template>

<style scoped>
.part {
  padding: 12px 12px 0 16px;
}

select {
  width: 180px;
}
</style>
