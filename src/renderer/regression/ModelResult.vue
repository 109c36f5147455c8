<script setup lang="ts">
import type { Regression } from '../../contract/regression.ts'

defineProps<{ regression: Regression }>()
</script>

<template>
  <p>{{ regression.rows }}</p>
</template>
