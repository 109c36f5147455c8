<script setup lang="ts">
import { provideViewAsRead } from './use-view.ts'

provideViewAsRead()
</script>

<template>
  <slot />
</template>
