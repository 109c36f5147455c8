<script setup lang="ts">
import { computed } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useReading } from '../opening/reading.ts'
import ColumnList from './ColumnList.vue'
import SourcePanel from './SourcePanel.vue'

const { dataset } = defineProps<{ dataset: Dataset }>()
const datasets = useDatasets()
const reading = useReading()
/** Options apply by reading the source again. */
const editable = computed(() => dataset.sourceState !== 'missing')
</script>

<template>
  <div class="split">
    <ColumnList
      :columns="dataset.columns"
      :options="reading.optionsOf(dataset)"
      :editable
      :rename="(column, name) => datasets.rename(dataset, column, name)"
      @change="(name, options) => reading.change(dataset, { columns: { [name]: options } })"
    />
    <SourcePanel :dataset :editable />
  </div>
</template>
