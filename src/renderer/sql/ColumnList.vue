<script setup lang="ts">
import { computed } from 'vue'
import type { ColumnType } from '../../contract/columns.ts'
import type { Failure } from '../../contract/errors.ts'
import { formatCount } from '../ui/format.ts'
import TypeIcon from '../ui/TypeIcon.vue'

const MAX_COLUMNS_LISTED = 300

const { columns } = defineProps<{
  table: string
  columns: { name: string; type: ColumnType; label: string }[]
  failure?: Failure
}>()
const emit = defineEmits<{ pick: [name: string] }>()
const listed = computed(() => columns.slice(0, MAX_COLUMNS_LISTED))
</script>

<template>
  <ul class="nested" :aria-label="`Columns of ${table}`">
    <li v-if="failure" class="note small danger">{{ failure.message }}</li>
    <li v-for="{ name, type, label } in listed" :key="name">
      <button class="column entry row" :title="`Insert ${name}`" @click="emit('pick', name)">
        <TypeIcon :type />
        <span class="cut grow mono">{{ name }}</span>
        <span class="type cut small faint">{{ label }}</span>
      </button>
    </li>
    <li v-if="columns.length > listed.length" class="note small faint">
      {{ formatCount(columns.length - listed.length) }} more, which the search finds.
    </li>
  </ul>
</template>

<style scoped>
.column {
  height: 24px;
}

.type {
  max-width: 40%;
}

.note {
  padding: 4px 8px;
}
</style>
