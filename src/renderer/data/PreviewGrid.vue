<script setup lang="ts">
import { computed } from 'vue'
import type { Preview } from '../../contract/dataset.ts'
import ColumnTitle from '../grid/ColumnTitle.vue'
import { type Cell, fittedWidth, type GridColumn, type Position } from '../grid/geometry.ts'
import VirtualGrid from '../grid/VirtualGrid.vue'
import { CELL_LENGTH } from './row-cache.ts'

const { preview } = defineProps<{ preview: Pick<Preview, 'columns' | 'rows'> }>()

const cell = ({ row, column }: Position): Cell => preview.rows[row][column]?.slice(0, CELL_LENGTH) ?? null

const columns = computed(() =>
  preview.columns.map((column, index): GridColumn => {
    const values = preview.rows.map((row) => row[index] ?? '')
    return { column, width: fittedWidth(column, values), format: String }
  }),
)
</script>

<template>
  <VirtualGrid label="Preview" :columns :row-count="preview.rows.length" :cell>
    <template #header="{ column, attributes }">
      <div v-bind="attributes"><ColumnTitle :column /></div>
    </template>
  </VirtualGrid>
</template>
