<script setup lang="ts">
import LabelledColumn from '../../ui/ColumnField.vue'
import type { Suits } from '../kinds.ts'
import { useColumns } from './context.ts'

const { label = 'Column' } = defineProps<{ label?: string; suits?: Suits; none?: string }>()
const name = defineModel<string>()
const { columns } = useColumns()
</script>

<template>
  <LabelledColumn v-model="name" :label :columns :suits :none />
</template>
