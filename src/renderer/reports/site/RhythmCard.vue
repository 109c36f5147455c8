<script setup lang="ts">
import { computed } from 'vue'
import type { Plot } from '../../charts/plot.ts'
import PlotChart from '../../charts/PlotChart.vue'
import PlotLegend from '../../charts/PlotLegend.vue'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import { POST_KINDS, postSeries } from './posts.ts'
import { HOURS, SHORT_WEEKDAYS, slotName } from './week.ts'

const { by, questions, answers } = defineProps<{
  by: 'weekday' | 'hour'
  questions: number[]
  answers: number[]
}>()
const { settings, live } = useSite()

const plot = computed<Plot>(() => ({
  titles: questions.map((_, index) => slotName({ [by]: index })),
  axis: { labels: by === 'hour' ? HOURS : SHORT_WEEKDAYS },
  series: postSeries('bar', questions, answers),
  spaced: true,
}))

function pick(index: number, series: number): void {
  const { posts, name } = POST_KINDS[series]
  const label = `${name} posted ${plot.value.titles[index]} (${settings.value.timeZone})`
  live.value?.showRows(label, { posts, [by]: index })
}
</script>

<template>
  <ReportCard :title="`Posts by ${by}`" :columns="by === 'hour' ? 7 : 5">
    <template #controls><PlotLegend :series="plot.series" /></template>
    <PlotChart :label="`Posts by ${by}`" :plot :pick="live && pick" />
  </ReportCard>
</template>
