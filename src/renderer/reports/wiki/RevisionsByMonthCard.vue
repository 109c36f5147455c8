<script setup lang="ts">
import { computed } from 'vue'
import type { WikiReport } from '../../../contract/wiki.ts'
import { SERIES_COLORS } from '../../charts/plot.ts'
import PlotChart from '../../charts/PlotChart.vue'
import PlotLegend from '../../charts/PlotLegend.vue'
import { countSeries } from '../counts.ts'
import { monthlyPlot, monthName, periodOf, spanOf } from '../months.ts'
import ReportCard from '../ReportCard.vue'
import { useWiki } from './context.ts'

const KINDS = [
  { noun: 'revision', only: undefined },
  { noun: 'minor edit', only: 'minor' },
  { noun: 'anonymous edit', only: 'anonymous' },
] as const

const { months } = defineProps<{ months: WikiReport['months'] }>()
const { scope, change, showRows } = useWiki()
const names = computed(() => months.map(({ month }) => month))

const plot = computed(() => {
  const series = KINDS.map(({ noun, only }, index) => {
    const counts = months.map((month) => month[only ?? 'revisions'])
    return countSeries(noun, only ? 'line' : 'area', SERIES_COLORS[index], counts)
  })
  return monthlyPlot(names.value, series)
})

function pick(index: number, series: number): void {
  const time = names.value[index]
  const label = `${plot.value.series[series].name} of ${monthName(time)}`
  showRows(label, { time, only: KINDS[series].only }, { period: null })
}
</script>

<template>
  <ReportCard
    title="Revisions per month"
    :columns="8"
    note="Drag across months to filter the whole report. Click any mark or figure to see its rows."
  >
    <template #controls><PlotLegend :series="plot.series" /></template>
    <PlotChart
      label="Revisions per month"
      :plot
      :pick
      :brush="(span) => change({ period: periodOf(names, span) })"
      :span="spanOf(names, scope.period)"
    />
  </ReportCard>
</template>
