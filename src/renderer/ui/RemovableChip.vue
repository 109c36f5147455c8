<script setup lang="ts">
import { X } from '@lucide/vue'

defineProps<{ label: string }>()
const emit = defineEmits<{ remove: [] }>()
</script>

<template>
  <span class="chip row" role="group" :aria-label="label">
    <slot />
    <button class="remove row muted" aria-label="Remove" title="Remove" @click="emit('remove')"><X /></button>
  </span>
</template>

<style scoped>
.chip {
  gap: 4px;
  max-width: 440px;
  height: 26px;
  padding: 0 5px 0 10px;
  border-radius: 13px;
  background: var(--accent-soft);
}

.remove {
  flex: none;
  padding: 2px;
  border-radius: 50%;

  &:hover {
    background: var(--pressed);
  }

  > svg {
    width: 13px;
    height: 13px;
  }
}
</style>
