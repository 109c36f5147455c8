<script setup lang="ts" generic="Value extends string">
/** An option whose key is empty stands for no value. */
defineProps<{ label: string; options: Partial<Record<Value | '', string>> }>()
const model = defineModel<Value>()
</script>

<template>
  <label>
    <span>{{ label }}</span>
    <select
      class="field"
      :aria-label="label"
      :value="model ?? ''"
      @change="model = (($event.target as HTMLSelectElement).value as Value) || undefined"
    >
      <option v-for="(text, value) in options" :key="value" :value>{{ text }}</option>
    </select>
  </label>
</template>
