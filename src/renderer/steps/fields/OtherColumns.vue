<script setup lang="ts">
import type { Column } from '../../../contract/columns.ts'
import { provideColumns } from './context.ts'

const { columns } = defineProps<{ columns: Column[] }>()
provideColumns(() => columns)
</script>

<template>
  <slot />
</template>
