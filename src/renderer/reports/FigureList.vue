<script setup lang="ts">
import type { Figure } from './figure.ts'

defineProps<{ figures: Figure[]; minor?: boolean }>()
</script>

<template>
  <dl :class="{ minor }">
    <div
      v-for="{ name, value, detail, leads, stale, showRows } in figures"
      :key="name"
      :class="{ leads, stale }"
    >
      <dt class="caption">{{ name }}</dt>
      <dd class="value" :aria-label="name">
        <button v-if="showRows" class="opens" title="Show these rows" @click="showRows()">{{ value }}</button>
        <template v-else>{{ value }}</template>
      </dd>
      <dd v-if="detail" class="small muted">{{ detail }}</dd>
    </div>
  </dl>
</template>

<style scoped>
dl {
  display: flex;
  flex-wrap: wrap;
  gap: 10px 20px;
  white-space: nowrap;
}

div {
  flex: auto;
}

.value {
  font-size: var(--display);
  font-weight: 600;
  letter-spacing: -0.015em;
}

.minor .value {
  font-size: var(--large);
  font-weight: 500;
}

.stale {
  opacity: 0.5;
  transition: opacity 0s 0.12s;
}

.leads .value {
  color: var(--accent);
}
</style>
