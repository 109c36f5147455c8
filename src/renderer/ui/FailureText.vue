<script setup lang="ts">
import type { Failure } from '../../contract/errors.ts'

defineProps<{ failure: Failure }>()
</script>

<template>
  <div class="selectable">
    <p>{{ failure.message }}</p>
    <p v-if="failure.advice" class="muted">{{ failure.advice }}</p>
  </div>
</template>
