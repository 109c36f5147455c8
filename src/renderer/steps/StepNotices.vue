<script setup lang="ts">
import { Info, TriangleAlert } from '@lucide/vue'
import type { Notice } from '../../contract/dataset.ts'
import { oneLine } from '../ui/values.ts'

defineProps<{ notices: Notice[] }>()
</script>

<template>
  <p
    v-for="({ level, message, examples }, index) in notices"
    :key="index"
    class="notice row small"
    role="note"
  >
    <TriangleAlert v-if="level === 'warning'" class="warning" />
    <Info v-else class="faint" />
    <span class="grow muted selectable">
      {{ message }}
      <span v-if="examples?.length" class="faint"
        >Such as {{ examples.map((text) => `“${oneLine(text)}”`).join(', ') }}.</span
      >
    </span>
  </p>
</template>

<style scoped>
.notice {
  gap: 9px;
  align-items: flex-start;

  > svg {
    width: 13px;
    margin-left: 1px;
  }
}
</style>
