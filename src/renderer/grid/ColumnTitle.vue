<script setup lang="ts">
import { type Column, typeLabel } from '../../contract/columns.ts'
import TypeIcon from '../ui/TypeIcon.vue'

defineProps<{ column: Column }>()
</script>

<template>
  <span class="title">
    <strong class="cut" :title="column.name">{{ column.name }}</strong>
    <span class="type row small muted" :title="column.reason">
      <TypeIcon :type="column.type" />
      <span class="cut">{{ typeLabel(column.type) }}</span>
    </span>
  </span>
</template>

<style scoped>
.title {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
}

.type {
  gap: 3px;
}
</style>
