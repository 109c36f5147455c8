<script setup lang="ts">
import type { CollectSettings } from '../../../contract/feeds/collect.ts'

const settings = defineModel<CollectSettings>({ required: true })
</script>

<template>
  <section>{{ settings.kind }}</section>
</template>
