<script setup lang="ts">
import { computed, ref, useId, useTemplateRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Position } from '../grid/geometry.ts'
import { onCommands } from '../shell/commands.ts'
import { contains } from '../ui/format.ts'

const MAX_SUGGESTIONS = 12

const { columns } = defineProps<{ columns: Column[] }>()
const emit = defineEmits<{ go: [target: Partial<Position>] }>()

const input = useTemplateRef('input')
const listId = useId()
const typed = ref('')
const row = computed(() =>
  /^\d[\d,_ ]*$/.test(typed.value) ? Number(typed.value.replace(/\D/g, '')) : undefined,
)
const matches = computed(() => (typed.value ? columns.filter(({ name }) => contains(name, typed.value)) : []))
const isUnknown = computed(() => typed.value !== '' && row.value === undefined && matches.value.length === 0)

function go(): void {
  const column = matches.value.find(({ name }) => name === typed.value) ?? matches.value[0]
  if (row.value !== undefined) emit('go', { row: row.value - 1 })
  else if (column) emit('go', { column: columns.indexOf(column) })
  else return
  typed.value = ''
}

onCommands({ 'go-to-row': () => input.value?.focus() })
</script>

<template>
  <form @submit.prevent="go">
    <input
      ref="input"
      v-model="typed"
      class="field small"
      :class="{ danger: isUnknown }"
      aria-label="Go to row or column"
      placeholder="Go to row or column"
      :aria-invalid="isUnknown"
      :list="listId"
    />
    <datalist :id="listId">
      <option
        v-for="{ name } in row === undefined ? matches.slice(0, MAX_SUGGESTIONS) : []"
        :key="name"
        :value="name"
      />
    </datalist>
  </form>
</template>

<style scoped>
.field {
  width: 160px;
  height: 22px;
  border-color: var(--line);
}
</style>
