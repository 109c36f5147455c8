<script setup lang="ts">
import { CircleAlert } from '@lucide/vue'
import type { Failure } from '../../contract/errors.ts'
import FailureText from '../ui/FailureText.vue'

defineProps<{ failure: Failure }>()
</script>

<template>
  <div class="failure row" role="alert">
    <CircleAlert class="danger" />
    <FailureText class="grow" :failure />
  </div>
</template>

<style scoped>
.failure {
  padding: 8px 12px;
  border-radius: var(--radius);
  background: var(--danger-soft);
}
</style>
