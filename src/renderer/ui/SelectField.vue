<script setup lang="ts" generic="Value extends string">
/** With `unset`, there is also a choice by that name that leaves the value out. */
defineProps<{ label: string; options: Partial<Record<Value, string>>; unset?: string }>()
const value = defineModel<Value>()
</script>

<template>
  <label class="setting">
    <span>{{ label }}</span>
    <select v-model="value" class="field" :aria-label="label">
      <option v-if="unset" :value="undefined">{{ unset }}</option>
      <option v-for="(text, option) in options" :key="option" :value="option">{{ text }}</option>
    </select>
  </label>
</template>
