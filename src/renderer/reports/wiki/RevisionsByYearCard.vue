<script setup lang="ts">
import { computed } from 'vue'
import type { Plot, Span } from '../../charts/plot.ts'
import PlotChart from '../../charts/PlotChart.vue'
import { countSeries } from '../counts.ts'
import ReportCard from '../ReportCard.vue'
import { useWiki } from './context.ts'

const { byYear } = defineProps<{ byYear: Record<string, number> }>()
const { change, showRows } = useWiki()

/** With those that have no revision, so that time runs evenly. */
const years = computed(() => {
  const some = Object.keys(byYear).map(Number)
  const first = Math.min(...some)
  return Array.from({ length: Math.max(...some) - first + 1 }, (_, index) =>
    String(first + index).padStart(4, '0'),
  )
})

const plot = computed<Plot>(() => {
  const counts = years.value.map((year) => byYear[year] ?? 0)
  return {
    titles: years.value,
    axis: { labels: years.value },
    series: [countSeries('revision', 'bar', 'var(--bar)', counts)],
  }
})

const pick = (index: number): void =>
  showRows(`Revisions of ${years.value[index]}`, { time: years.value[index] })
const brush = ([first, last]: Span): void =>
  change({ period: { from: `${years.value[first]}-01`, to: `${years.value[last]}-12` } })
</script>

<template>
  <ReportCard title="Revisions per year" :columns="4">
    <PlotChart label="Revisions per year" :plot :pick :brush />
  </ReportCard>
</template>
