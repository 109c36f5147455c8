<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import { SERIES_COLORS } from '../../charts/plot.ts'
import PlotChart from '../../charts/PlotChart.vue'
import PlotLegend from '../../charts/PlotLegend.vue'
import ReportCard from '../ReportCard.vue'
import { answeredCurve, answeredPlot } from '../site/waits.ts'
import ComparisonTable from './ComparisonTable.vue'
import { type SiteSummary, sortSites } from './summary.ts'

const { sites } = defineProps<{ sites: SiteSummary[] }>()
defineSlots<{ default(props: { site: SiteSummary }): unknown }>()

/** Each drawn site's colour, by key. Until one is ticked, the largest sites are drawn. */
const ticked = shallowRef<Map<string, string>>()
const colors = computed(() => {
  const largest = sortSites(sites, { column: 'Questions', descending: true }).slice(0, SERIES_COLORS.length)
  return ticked.value ?? new Map(largest.map(({ key }, index) => [key, SERIES_COLORS[index]]))
})

/** With no colour left, the site ticked first makes way. */
function toggle(key: string): void {
  const next = new Map(colors.value)
  if (!next.delete(key)) {
    if (next.size === SERIES_COLORS.length) next.delete(next.keys().next().value!)
    next.set(
      key,
      SERIES_COLORS.find((color) => ![...next.values()].includes(color))!,
    )
  }
  ticked.value = next
}

const plot = computed(() =>
  answeredPlot(
    sites.flatMap(({ key, name, latency }) => {
      const color = colors.value.get(key)
      return color ? answeredCurve(latency, name, color) : []
    }),
  ),
)
</script>

<template>
  <ReportCard
    title="Share of questions answered within"
    :columns="12"
    note="Of all questions that were at least that old at the dump’s date. Tick up to eight sites below."
    tall
  >
    <template #controls><PlotLegend :series="plot.series" /></template>
    <PlotChart label="Share answered within, by site" :plot />
  </ReportCard>
  <ComparisonTable v-slot="{ site }" :sites :colors @toggle="toggle"><slot :site /></ComparisonTable>
</template>
