<script setup lang="ts">
import { computed } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { useReading } from '../opening/reading.ts'
import { renameEverywhere } from '../steps/follow-rename.ts'
import ColumnList from './ColumnList.vue'
import SourcePanel from './SourcePanel.vue'

const { dataset } = defineProps<{ dataset: Dataset }>()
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
      :rename="(column, name) => renameEverywhere(dataset, column, name)"
      @change="(name, options) => reading.change(dataset, { columns: { [name]: options } })"
    />
    <SourcePanel :dataset :editable />
  </div>
</template>
