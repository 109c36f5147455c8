<script setup lang="ts">
import type { Plot, Span } from '../../charts/plot.ts'
import PlotChart from '../../charts/PlotChart.vue'
import { periodOf, spanOf } from '../months.ts'
import { useSite } from './context.ts'

/** A plot by month, across which a drag chooses the period. One of `allMonths` also shows the period chosen. */
const { months } = defineProps<{ label: string; months: string[]; plot: Plot; allMonths?: boolean }>()
const { settings, live, change } = useSite()
const brush = (span: Span): void => change({ period: periodOf(months, span) })
</script>

<template>
  <PlotChart
    :label
    :plot
    :brush="live && brush"
    :span="allMonths ? spanOf(months, settings.period) : undefined"
  />
</template>
