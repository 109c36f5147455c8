<script setup lang="ts">
import type { DownloadSettings } from '../../../contract/feeds/download.ts'

const settings = defineModel<DownloadSettings>({ required: true })
</script>

<template>
  <section>{{ settings.kind }}</section>
</template>
