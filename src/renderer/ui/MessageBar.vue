<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue'

defineProps<{ message: string }>()
</script>

<template>
  <div class="bar row" role="status">
    <TriangleAlert class="warning" />
    <span class="cut grow" :title="message">{{ message }}</span>
    <slot />
  </div>
</template>

<style scoped>
.bar {
  flex: none;
  height: 32px;
  padding: 0 12px 0 16px;
  border-bottom: 1px solid var(--line);
  background: var(--warning-soft);
}
</style>
