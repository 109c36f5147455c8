<script setup lang="ts">
import type { Dataset } from '../../contract/dataset.ts'
import FlightsPane from './flights/FlightsPane.vue'
import SitePane from './site/SitePane.vue'
import WikiPane from './wiki/WikiPane.vue'

defineProps<{ dataset: Dataset }>()
</script>

<template>
  <WikiPane v-if="dataset.layout.dump?.kind === 'mediawiki'" :dataset :wiki="dataset.layout.dump" />
  <FlightsPane v-else-if="!dataset.layout.dump" :dataset />
  <SitePane v-else :posts="dataset" />
</template>
