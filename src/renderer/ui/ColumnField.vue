<script setup lang="ts">
import type { Column } from '../../contract/columns.ts'
import ColumnSelect from './ColumnSelect.vue'

defineProps<{ label: string; columns: Column[]; suits?: (column: Column) => boolean; none?: string }>()
const name = defineModel<string>()
</script>

<template>
  <label class="setting">
    <span>{{ label }}</span>
    <ColumnSelect v-model="name" :label :columns :suits :none />
  </label>
</template>
