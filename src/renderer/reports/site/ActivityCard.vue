<script setup lang="ts">
import { computed } from 'vue'
import type { Overview } from '../../../contract/stack-exchange.ts'
import PlotLegend from '../../charts/PlotLegend.vue'
import { monthlyPlot, monthName } from '../months.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import MonthChart from './MonthChart.vue'
import { POST_KINDS, postSeries } from './posts.ts'

const TITLE = 'Questions and answers per month'

const { months } = defineProps<{ months: Overview['months'] }>()
const { live } = useSite()
const names = computed(() => months.map(({ month }) => month))
const plot = computed(() => {
  const [questions, answers] = POST_KINDS.map(({ posts }) => months.map((counts) => counts[posts]))
  return monthlyPlot(names.value, postSeries('line', questions, answers))
})

function pick(index: number, series: number): void {
  const [{ month }, { posts, name }] = [months[index], POST_KINDS[series]]
  live.value?.showRows(`${name} of ${monthName(month)}`, { posts, month }, { period: null })
}
</script>

<template>
  <ReportCard
    :title="TITLE"
    :columns="8"
    :note="live && 'Drag across months to filter the whole report. Click any mark or figure to see its rows.'"
  >
    <template #controls><PlotLegend :series="plot.series" /></template>
    <MonthChart :label="TITLE" :months="names" :plot :pick="live && pick" all-months />
  </ReportCard>
</template>
