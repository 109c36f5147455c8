<script setup lang="ts">
import { computed } from 'vue'
import type { SourceColumn } from '../../../contract/feeds/import.ts'
import CheckList from '../../ui/CheckList.vue'
import { formatCount } from '../../ui/format.ts'

const { columns, names } = defineProps<{ label: string; columns: SourceColumn[]; names: string[] }>()
const emit = defineEmits<{ choose: [names: string[]] }>()

const chosen = computed({
  get() {
    const named = new Set(names)
    return new Set(columns.filter(({ name }) => named.has(name)))
  },
  set: (some) =>
    emit(
      'choose',
      columns.filter((column) => some.has(column)).map(({ name }) => name),
    ),
})
const summary = computed(() =>
  names.length > 1 && names.length === columns.length
    ? `All ${formatCount(names.length)}`
    : names.join(', ') || 'None',
)
</script>

<template>
  <span class="muted">{{ label }}</span>
  <details :aria-label="label">
    <summary class="cut">{{ summary }}</summary>
    <CheckList v-slot="{ item }" v-model="chosen" :items="columns" noun="columns">{{
      item.declared
    }}</CheckList>
  </details>
</template>

<style scoped>
span {
  align-self: start;
}

details[open] > summary {
  margin-bottom: 8px;
}
</style>
