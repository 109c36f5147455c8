<script setup lang="ts">
import { computed } from 'vue'
import type { WikiReport } from '../../../contract/wiki.ts'
import type { Plot } from '../../charts/plot.ts'
import PlotChart from '../../charts/PlotChart.vue'
import { formatBytes, formatCount } from '../../ui/format.ts'
import { countSeries } from '../counts.ts'
import ReportCard from '../ReportCard.vue'
import { useWiki } from './context.ts'

const POWERS_OF_TEN = Array.from({ length: 10 }, (_, power) => 10 ** power)

const { sizes, median } = defineProps<{ sizes: WikiReport['pageSizes']; median: number | null }>()
const { showRows } = useWiki()

/** Bar 0 holds the empty pages, and each later one begins at a power of two. */
const placeOf = (bytes: number): number => (bytes < 1 ? 0 : Math.log2(bytes) + 0.5)

const plot = computed<Plot>(() => {
  const counts = sizes.map(({ pages }) => pages)
  return {
    titles: sizes.map(({ fromBytes, toBytes }) =>
      fromBytes ? `${formatCount(fromBytes)} to under ${formatCount(toBytes)} bytes` : '0 bytes',
    ),
    axis: { ticks: POWERS_OF_TEN.map((bytes) => ({ at: placeOf(bytes), label: formatBytes(bytes) })) },
    series: [countSeries('page', 'bar', 'var(--bar)', counts)],
    rules: median === null ? [] : [{ at: placeOf(median), label: `Median ${formatBytes(median)}` }],
  }
})

function pick(index: number): void {
  const { fromBytes, toBytes } = sizes[index]
  showRows(`Pages of ${plot.value.titles[index]}`, { pageSize: { fromBytes, toBytes } })
}
</script>

<template>
  <ReportCard
    title="Page sizes"
    :columns="12"
    note="Pages by the size of their latest revision, on a log scale."
  >
    <PlotChart label="Page sizes" :plot :pick />
  </ReportCard>
</template>
