<script setup lang="ts">
import { computed } from 'vue'
import type { Latency } from '../../../contract/stack-exchange.ts'
import { type Plot, SERIES_COLORS } from '../../charts/plot.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { monthlyPlot, monthName, monthsAcross } from '../months.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import MonthChart from './MonthChart.vue'
import { MEASURES } from './settings.ts'
import { describePromptness, SHARE_SCALE, stepOf, waitScale } from './waits.ts'

const { byMonth } = defineProps<{ byMonth: Latency['latencyByMonth'] }>()
const { settings, live, change } = useSite()
const measure = computed({
  get: () => settings.value.trendMeasure,
  set: (trendMeasure) => change({ trendMeasure }),
})
const months = computed(() => monthsAcross(byMonth.map(({ month }) => month)))

const plot = computed<Plot>(() => {
  const found = new Map(byMonth.map((group) => [group.month, group]))
  const groups = months.value.map((month) => found.get(month))
  const isShare = measure.value === 'share'
  const values = groups.map((group) =>
    isShare ? (group?.share ?? null) : group?.medianSeconds ? stepOf(group.medianSeconds) : null,
  )
  const describe = (index: number): string =>
    groups[index] ? describePromptness(groups[index]) : 'No questions'
  const name = MEASURES[measure.value]
  return {
    ...monthlyPlot(months.value, [{ name, shape: 'line', color: SERIES_COLORS[0], values, describe }]),
    scale: isShare ? SHARE_SCALE : waitScale(values.filter((value) => value !== null)),
    hasRows: (index) => groups[index] !== undefined,
  }
})

function pick(index: number): void {
  const month = months.value[index]
  live.value?.showRows(`Questions of ${monthName(month)}`, { posts: 'questions', month })
}
</script>

<template>
  <ReportCard tall title="By month asked" :columns="6">
    <template #controls><SegmentedControl v-model="measure" label="Trend of" :options="MEASURES" /></template>
    <MonthChart label="Latency by month" :months :plot :pick="live && pick" />
  </ReportCard>
</template>
