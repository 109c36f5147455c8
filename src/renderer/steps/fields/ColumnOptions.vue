<script setup lang="ts">
import { Check } from '@lucide/vue'
import { computed, ref } from 'vue'
import { type Column, typeLabel } from '../../../contract/columns.ts'
import { contains } from '../../ui/format.ts'
import TypeIcon from '../../ui/TypeIcon.vue'
import type { Suits } from '../kinds.ts'
import { useColumns } from './context.ts'
import PickList from './PickList.vue'

const { chosen, suits } = defineProps<{ chosen: string[]; suits?: Suits }>()
const emit = defineEmits<{ pick: [name: string] }>()
const { columns } = useColumns()

const query = ref('')
const found = computed(() => {
  const isExact = ({ name }: Column): number =>
    Number(name.toLowerCase() === query.value.trim().toLowerCase())
  return columns.value
    .filter((column) => (suits?.(column) ?? true) && contains(column.name, query.value))
    .sort((a, b) => isExact(b) - isExact(a))
})
const names = computed(() => new Set(chosen))
const isChosen = ({ name }: Column): boolean => names.value.has(name)
</script>

<template>
  <PickList
    v-model:query="query"
    label="Search columns"
    :items="found"
    :is-chosen
    @pick="emit('pick', $event.name)"
  >
    <template #default="{ item }">
      <TypeIcon :type="item.type" />
      <span class="cut grow" :title="item.name">{{ item.name }}</span>
      <span class="small faint">{{ typeLabel(item.type) }}</span>
      <Check class="accent" :style="{ opacity: Number(isChosen(item)) }" />
    </template>
    <template #none>{{
      query ? 'No column that suits has this name.' : 'No column has a type that suits.'
    }}</template>
    <template #footer><slot :found /></template>
  </PickList>
</template>
