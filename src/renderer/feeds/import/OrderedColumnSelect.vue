<script setup lang="ts">
import { computed } from 'vue'
import type { SourceColumn } from '../../../contract/feeds/import.ts'

/** `none` is what the empty choice says. */
const { columns } = defineProps<{ columns: SourceColumn[]; none: string }>()
const name = defineModel<string>({ required: true })
/** The chosen one shows even while the server cannot be reached. */
const names = computed(
  () =>
    new Set([...columns.filter(({ order }) => order).map(({ name }) => name), name.value].filter(Boolean)),
)
</script>

<template>
  <select v-model="name" class="field">
    <option value="">{{ none }}</option>
    <option v-for="value in names" :key="value" :value>{{ value }}</option>
  </select>
</template>
