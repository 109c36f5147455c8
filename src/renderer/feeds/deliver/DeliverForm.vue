<script setup lang="ts">
import type { DeliverSettings } from '../../../contract/feeds/deliver.ts'

const settings = defineModel<DeliverSettings>({ required: true })
</script>

<template>
  <section>{{ settings.kind }}</section>
</template>
