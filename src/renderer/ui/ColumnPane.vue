<script setup lang="ts">
import type { Column } from '../../contract/columns.ts'
import ColumnList from './ColumnList.vue'

/** The columns beside a `builder` container's result, or above it where that is narrow. */
defineProps<{
  caption: string
  columns: Column[]
  picked: Map<string, string>
  isStarted: boolean
  multiple: boolean
}>()
const emit = defineEmits<{ pick: [column: Column]; startOver: [] }>()
</script>

<template>
  <aside class="side">
    <slot />
    <header class="row">
      <span class="caption grow">{{ caption }}</span>
      <button v-if="isStarted" class="button quiet compact" @click="emit('startOver')">Start over</button>
    </header>
    <ColumnList :columns :picked :multiple in-pane @pick="emit('pick', $event)" />
  </aside>
</template>

<style scoped>
aside {
  width: clamp(190px, 22%, 250px);
  padding: 0 8px;
  border-right: 1px solid var(--line);

  @container builder (width < 600px) {
    width: auto;
    height: var(--narrow-height, 170px);
    border-right: 0;
    border-bottom: 1px solid var(--line);
  }
}

header {
  height: 32px;
  padding-left: 4px;
}
</style>
