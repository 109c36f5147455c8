<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Latency, WaitBin } from '../../../contract/stack-exchange.ts'
import type { Plot } from '../../charts/plot.ts'
import PlotChart from '../../charts/PlotChart.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { countSeries } from '../counts.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import { formatWait, placeOf, WAIT_TICKS } from './waits.ts'

const ANSWERS = { first: 'First answer', accepted: 'Accepted answer' }
/** A bin ends at its step, which is half a bar past its centre. */
const TO_EDGE = 0.5

const { latency } = defineProps<{ latency: Latency }>()
const { live } = useSite()
const answer = ref<keyof typeof ANSWERS>('first')
const isFirst = computed(() => answer.value === 'first')
const bins = computed(() => (isFirst.value ? latency.waitHistogram : latency.acceptedHistogram))

function binName({ aboveSeconds, upToSeconds }: WaitBin): string {
  if (upToSeconds === null) return `over ${formatWait(aboveSeconds)}`
  return `${aboveSeconds ? formatWait(aboveSeconds) : 'up'} to ${formatWait(upToSeconds)}`
}

const plot = computed<Plot>(() => {
  const { medianSeconds, meanSeconds } = isFirst.value ? latency.firstAnswer : latency.acceptedAnswer
  const counts = bins.value.map(({ count }) => count)
  return {
    titles: bins.value.map((bin) => `Waited ${binName(bin)}`),
    axis: { ticks: WAIT_TICKS.map(({ at, label }) => ({ at: at + TO_EDGE, label })) },
    series: [countSeries('question', 'bar', 'var(--bar)', counts)],
    rules: Object.entries({ Median: medianSeconds, Mean: meanSeconds })
      .flatMap(([name, seconds]) =>
        seconds === null ? [] : { at: placeOf(seconds) + TO_EDGE, label: `${name} ${formatWait(seconds)}` },
      )
      .toSorted((a, b) => a.at - b.at),
  }
})

function pick(index: number): void {
  const { aboveSeconds, upToSeconds } = bins.value[index]
  live.value?.showRows(`Questions that waited ${binName(bins.value[index])} for the ${answer.value} answer`, {
    posts: 'questions',
    [isFirst.value ? 'wait' : 'acceptedWait']: { aboveSeconds, upToSeconds },
  })
}
</script>

<template>
  <ReportCard title="How long questions wait" :columns="6" note="Questions by their wait, on a log scale.">
    <template #controls><SegmentedControl v-model="answer" label="Wait for" :options="ANSWERS" /></template>
    <PlotChart class="tall" label="How long questions wait" :plot :pick="live && pick" />
  </ReportCard>
</template>

<style scoped>
.tall {
  --chart-height: 220px;
}
</style>
