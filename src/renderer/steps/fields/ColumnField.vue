<script setup lang="ts">
import type { Suits } from '../kinds.ts'
import ColumnSelect from './ColumnSelect.vue'

const { label = 'Column' } = defineProps<{ label?: string; suits?: Suits; none?: string }>()
const name = defineModel<string>()
</script>

<template>
  <label>
    <span>{{ label }}</span>
    <ColumnSelect v-model="name" :label :suits :none />
  </label>
</template>
