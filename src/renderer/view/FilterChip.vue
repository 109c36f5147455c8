<script setup lang="ts">
import { X } from '@lucide/vue'
import { computed } from 'vue'
import type { Filter } from '../../contract/view.ts'
import { describeCondition } from './filters.ts'
import { useView } from './use-view.ts'

const { filter } = defineProps<{ filter: Filter }>()
const { bySourceName, draft, removeFilter } = useView()
const column = computed(() => bySourceName.value.get(filter.column))
</script>

<template>
  <span v-if="column" class="chip row" role="group" :aria-label="`Filter on ${column.name}`">
    <button class="cut" title="Edit this filter" @click="draft = { column, replaces: filter }">
      <strong>{{ column.name }}</strong> {{ describeCondition(filter, column) }}
    </button>
    <button class="remove row muted" aria-label="Remove" title="Remove" @click="removeFilter(filter)">
      <X />
    </button>
  </span>
</template>

<style scoped>
.chip {
  gap: 4px;
  max-width: 440px;
  height: 26px;
  padding: 0 5px 0 10px;
  border-radius: 13px;
  background: var(--accent-soft);
}

.remove {
  flex: none;
  padding: 2px;
  border-radius: 50%;

  &:hover {
    background: var(--pressed);
  }

  > svg {
    width: 13px;
    height: 13px;
  }
}
</style>
