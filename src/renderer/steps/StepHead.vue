<script setup lang="ts">
import type { Component } from 'vue'
import { counted } from '../ui/format.ts'

/** `rows` is null while they are being counted. */
defineProps<{ icon: Component; title: string; summary: string; rows?: number | null; state?: string }>()
</script>

<template>
  <button class="head">
    <component :is="icon" class="icon" />
    <span class="title caption cut">{{ title }}</span>
    <span v-if="state" class="count small muted">{{ state }}</span>
    <span v-else-if="rows === null" class="count skeleton" />
    <span v-else-if="rows !== undefined" class="count small muted figures">{{ counted(rows, 'row') }}</span>
    <span class="summary" :title="summary">{{ summary }}</span>
  </button>
</template>

<style scoped>
.head {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  gap: 1px 8px;
  align-items: center;
  width: 100%;
  padding: 7px 10px;
  border-radius: 8px;
  outline-offset: -2px;
}

.icon {
  color: var(--step-colour, var(--muted));
}

.skeleton {
  width: 56px;
  height: 9px;
}

.summary {
  display: -webkit-box;
  grid-column: 2 / -1;
  overflow: hidden;
  overflow-wrap: anywhere;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
</style>
