<script setup lang="ts">
import type { PinnedChart } from '../../contract/analysis.ts'
import { titleOf, useDashboard } from './use-dashboard.ts'

const { chart } = defineProps<{ chart: PinnedChart }>()
const { change } = useDashboard()

function rename({ target }: Event): void {
  const field = target as HTMLInputElement
  const title = field.value.trim()
  change(chart.id, { title })
  field.value = titleOf({ ...chart, title })
}

function giveUp({ target }: Event): void {
  ;(target as HTMLInputElement).value = titleOf(chart)
}
</script>

<template>
  <input
    class="field inline grow"
    aria-label="Title"
    title="Rename. An empty title follows the chart."
    :value="titleOf(chart)"
    @change="rename"
    @keydown.esc="giveUp"
  />
</template>

<style scoped>
input {
  font-weight: 600;
}
</style>
