<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue'
import type { Failure } from '../../../contract/errors.ts'
import { namesOf } from '../names.ts'
import { useColumns } from './context.ts'

const SqlEditor = defineAsyncComponent(() => import('../../sql/SqlEditor.vue'))

defineProps<{ label: string; example: string; failure?: Failure }>()
const expression = defineModel<string>({ default: '' })
const { columns } = useColumns()
const names = computed(() => namesOf(columns.value))
</script>

<template>
  <div class="expression whole stack">
    <span class="muted">{{ label }}</span>
    <SqlEditor v-model="expression" compact :label :columns="names" :failure />
    <p class="small faint">
      SQL over one row, such as <span class="mono selectable">{{ example }}</span>
    </p>
  </div>
</template>

<style scoped>
.expression {
  gap: 4px;
}
</style>
