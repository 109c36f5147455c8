<script setup lang="ts">
import AnyColumn from '../../ui/ColumnSelect.vue'
import type { Suits } from '../kinds.ts'
import { useColumns } from './context.ts'

defineProps<{ label: string; suits?: Suits }>()
const name = defineModel<string>()
const { columns } = useColumns()
</script>

<template>
  <AnyColumn v-model="name" :label :columns :suits />
</template>
