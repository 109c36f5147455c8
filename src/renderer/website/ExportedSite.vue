<script setup lang="ts">
import { shallowRef } from 'vue'
import type { SitePage } from '../reports/export/page.ts'
import { eachPart, provideSite } from '../reports/site/context.ts'
import SiteReport from '../reports/site/SiteReport.vue'

const { page } = defineProps<{ page: SitePage }>()
const settings = shallowRef(page.settings)

provideSite({
  parts: eachPart((part) => ({
    result: shallowRef(page.report[part]),
    failure: shallowRef(),
    loading: shallowRef(false),
  })),
  settings,
  address: shallowRef(page.address),
  live: shallowRef(),
  change: (change) => (settings.value = { ...settings.value, ...change }),
  body: async (row) => page.bodies[row] ?? null,
})
</script>

<template>
  <SiteReport :name="page.title"><slot /></SiteReport>
</template>
