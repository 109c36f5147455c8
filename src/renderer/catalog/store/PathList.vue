<script setup lang="ts">
import type { FileChanges } from '../../../contract/catalog.ts'
import { formatCount } from '../../ui/format.ts'

defineProps<{ label: string; paths: FileChanges }>()
</script>

<template>
  <ul class="code" tabindex="0" :aria-label="label">
    <li v-for="path in paths.examples" :key="path" class="cut" :title="path">{{ path }}</li>
    <li v-if="paths.count > paths.examples.length" class="muted">
      and {{ formatCount(paths.count - paths.examples.length) }} more
    </li>
  </ul>
</template>

<style scoped>
ul {
  max-height: 126px;
}
</style>
