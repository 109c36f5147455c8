<script setup lang="ts">
import { Check } from '@lucide/vue'
import { computed, ref } from 'vue'
import { type Column, typeLabel } from '../../contract/columns.ts'
import { contains } from './format.ts'
import PickList from './PickList.vue'
import TypeIcon from './TypeIcon.vue'

/** `picked` gives a word for each picked column, by name. Unless it is `inPane`, it is for a popover. */
const { columns, suits, picked } = defineProps<{
  columns: Column[]
  suits?: (column: Column) => boolean
  picked: Map<string, string>
  multiple?: boolean
  inPane?: boolean
}>()
const emit = defineEmits<{ pick: [column: Column] }>()

const query = ref('')
const found = computed(() =>
  columns.filter((column) => (suits?.(column) ?? true) && contains(column.name, query.value)),
)
const isChosen = ({ name }: Column): boolean => picked.has(name)
</script>

<template>
  <PickList
    v-model:query="query"
    v-bind="inPane ? { label: 'Find a column', listLabel: 'Columns' } : { label: 'Search columns', rows: 9 }"
    :items="found"
    :multiple
    :is-chosen
    @pick="emit('pick', $event)"
  >
    <template #default="{ item }">
      <Check v-if="isChosen(item)" class="tick accent" />
      <TypeIcon v-else :type="item.type" />
      <span class="cut grow" :title="`${item.name}\n${typeLabel(item.type)}`">{{ item.name }}</span>
      <span v-if="inPane" class="small accent">{{ picked.get(item.name) }}</span>
      <span v-else class="small faint">{{ typeLabel(item.type) }}</span>
    </template>
    <template #none>{{
      query ? 'No column that suits has this name.' : 'No column has a type that suits.'
    }}</template>
    <template #footer><slot :found /></template>
  </PickList>
</template>

<style scoped>
.tick {
  width: 13px;
  height: 13px;
  stroke-width: 2.6;
}
</style>
