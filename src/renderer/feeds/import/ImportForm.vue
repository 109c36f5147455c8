<script setup lang="ts">
import type { ImportSettings } from '../../../contract/feeds/import.ts'

const settings = defineModel<ImportSettings>({ required: true })
</script>

<template>
  <section>{{ settings.kind }}</section>
</template>
