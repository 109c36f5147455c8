<script setup lang="ts">
import type { Failure } from '../../contract/errors.ts'
import FailureText from '../ui/FailureText.vue'

/** Stands in for a table that has not come yet, or will not. */
defineProps<{ failure?: Failure }>()
</script>

<template>
  <FailureText v-if="failure" class="danger" role="alert" :failure />
  <div v-else class="skeleton" />
</template>

<style scoped>
.skeleton {
  height: 72px;
}
</style>
