<script setup lang="ts">
import { TabsList, TabsTrigger } from 'reka-ui'

/** Goes first in a toolbar, inside a `TabsRoot`. */
defineProps<{ sections: [value: string, label: string][] }>()
</script>

<template>
  <TabsList class="sections" aria-label="Sections">
    <TabsTrigger v-for="[value, label] in sections" :key="value" class="section" :value>{{
      label
    }}</TabsTrigger>
  </TabsList>
</template>

<style scoped>
.sections {
  display: flex;
  align-self: stretch;
  margin-left: -10px;
}

.section {
  margin-bottom: -1px;
  padding: 0 10px;
  outline-offset: -6px;
  color: var(--muted);
  font-weight: 500;
  white-space: nowrap;

  &:hover,
  &[data-state='active'] {
    color: var(--text);
  }

  &[data-state='active'] {
    background: linear-gradient(var(--accent) 0 0) bottom / calc(100% - 20px) 2px no-repeat;
  }
}
</style>
