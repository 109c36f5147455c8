<script setup lang="ts">
import type { Series } from './plot.ts'

defineProps<{ series: Series[] }>()
</script>

<template>
  <ul class="row small muted" aria-label="Legend">
    <li v-for="{ name, color } in series" :key="color" class="row">
      <span class="swatch" :style="{ background: color }" />
      <span class="cut">{{ name }}</span>
    </li>
  </ul>
</template>

<style scoped>
ul {
  flex-wrap: wrap;
  gap: 2px 14px;
}

li {
  gap: 6px;
}
</style>
