<script setup lang="ts">
import { oneLine } from '../ui/values.ts'

defineProps<{ value: string | null }>()
</script>

<template>
  <span v-if="value?.trim()" class="value" :title="value">{{ oneLine(value) }}</span>
  <i v-else class="muted">{{ value === null ? 'no value' : value ? `“${oneLine(value)}”` : 'empty text' }}</i>
</template>

<style scoped>
/* Spaces at either end are often what makes two values differ. */
.value,
i {
  white-space: pre;
}
</style>
