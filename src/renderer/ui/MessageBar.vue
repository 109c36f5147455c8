<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue'

defineProps<{ message: string }>()
</script>

<template>
  <div class="bar toolbar row" role="status">
    <TriangleAlert class="warning" />
    <span class="cut grow" :title="message">{{ message }}</span>
    <slot />
  </div>
</template>

<style scoped>
.bar {
  min-height: 32px;
  background: var(--warning-soft);
}
</style>
