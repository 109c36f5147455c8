<script setup lang="ts">
defineProps<{ label: string; fraction: number }>()
</script>

<template>
  <div class="track" role="progressbar" :aria-label="label" :aria-valuenow="Math.round(fraction * 100)">
    <div :style="{ scale: `${Math.max(fraction, 0.02)} 1` }" />
  </div>
</template>

<style scoped>
.track {
  height: 5px;
  overflow: clip;
  border-radius: 3px;
  background: var(--pressed);
}

.track > div {
  height: 100%;
  background: var(--accent);
  transform-origin: left;
}
</style>
