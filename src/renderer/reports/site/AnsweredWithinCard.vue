<script setup lang="ts">
import { computed } from 'vue'
import { type Latency, WAIT_STEPS } from '../../../contract/stack-exchange.ts'
import { type Plot, SERIES_COLORS } from '../../charts/plot.ts'
import PlotChart from '../../charts/PlotChart.vue'
import FigureList from '../FigureList.vue'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import DurationField from './DurationField.vue'
import {
  answeredCurve,
  answeredPlot,
  formatAnswered,
  formatWait,
  placeOf,
  shareWithin,
  UNIT_SECONDS,
} from './waits.ts'

const { latency } = defineProps<{ latency: Latency }>()
const { settings, live, change } = useSite()
const withinSeconds = computed(() => settings.value.withinSeconds)

const showRows = (seconds: number): void =>
  live.value?.showRows(`Questions answered within ${formatWait(seconds)}`, {
    posts: 'questions',
    answeredWithinSeconds: seconds,
  })

const figures = computed(() =>
  [...new Set([UNIT_SECONDS.hour, UNIT_SECONDS.day, withinSeconds.value])].flatMap((seconds) => {
    const share = shareWithin(latency, seconds)
    if (!share) return []
    return {
      name: `Within ${formatWait(seconds)}`,
      value: formatAnswered(share),
      leads: seconds === withinSeconds.value,
      showRows: live.value && share.answered ? () => showRows(seconds) : undefined,
    }
  }),
)

const plot = computed<Plot>(() => ({
  ...answeredPlot([{ ...answeredCurve(latency, 'Answered', SERIES_COLORS[0]), shape: 'area' }]),
  rules: [{ at: placeOf(withinSeconds.value), label: formatWait(withinSeconds.value) }],
}))
</script>

<template>
  <ReportCard
    title="Share answered within"
    :columns="6"
    note="Of all questions that were at least that old at the dump’s date."
  >
    <template #controls>
      <DurationField
        v-if="live"
        :model-value="withinSeconds"
        @update:model-value="change({ withinSeconds: $event })"
      />
    </template>
    <FigureList :figures minor />
    <PlotChart
      class="short"
      label="Share answered within"
      :plot
      :pick="live && ((index) => showRows(WAIT_STEPS[index]))"
    />
  </ReportCard>
</template>

<style scoped>
.short {
  --chart-height: 175px;
}
</style>
