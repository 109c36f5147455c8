<script setup lang="ts">
import { computed } from 'vue'
import type { Filter } from '../../contract/view.ts'
import RemovableChip from '../ui/RemovableChip.vue'
import { describeCondition } from './filters.ts'
import { useView } from './use-view.ts'

const { filter } = defineProps<{ filter: Filter }>()
const { bySourceName, steps, draft, removeFilter } = useView()
const column = computed(() => bySourceName.value.get(filter.column))
</script>

<template>
  <RemovableChip v-if="column" :label="`Filter on ${column.name}`" @remove="removeFilter(filter)">
    <button class="cut" title="Edit this filter" @click="draft = { column, replaces: filter }">
      <strong>{{ column.name }}</strong> {{ describeCondition(filter, column) }}
    </button>
  </RemovableChip>
  <RemovableChip
    v-else-if="steps.length"
    :label="`Filter on ${filter.column}`"
    @remove="removeFilter(filter)"
  >
    <span class="cut muted" title="It applies again where the table has this column">
      <s>{{ filter.column }}</s> no such column here
    </span>
  </RemovableChip>
</template>
