<script setup lang="ts">
import { computed, onBeforeUnmount, shallowRef, useTemplateRef, watch } from 'vue'
import type { Axis, ChartSpec } from '../../contract/charts.ts'
import type { Filter, View } from '../../contract/view.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import StateMessage from '../ui/StateMessage.vue'
import ChartView from './ChartView.vue'

const { view, spec, lane, version } = defineProps<{
  view: View
  spec: ChartSpec
  lane: string
  /** Changes when the view's rows do, as when their source is read again. */
  version?: string
  brush?: Filter[]
  /** Without a listener for `brush`, one is only shown, and a drag zooms. */
  onBrush?: (filters: Filter[]) => void
}>()

const chart = useTemplateRef('chart')
const zoom = shallowRef<Filter[]>([])
watch(
  () => JSON.stringify([spec.kind, spec.x, spec.y]),
  () => (zoom.value = []),
)

/** The engine bins the range of a zoom anew, and more finely. */
function zoomed(axis?: Axis): Axis | undefined {
  const filter = zoom.value.find(({ column }) => column === axis?.column)
  return filter?.op === 'between'
    ? { ...axis!, range: { from: filter.from, to: filter.to, closed: filter.closed } }
    : axis
}

const { result, failure, loading, retry } = useQuery(
  () => ({ view: { ...view, sort: [] }, version, spec, x: zoomed(spec.x), y: zoomed(spec.y) }),
  // An answer is drawn with the spec that it is for, also while the next one loads.
  async ({ x, y, ...asked }) => ({
    spec: asked.spec,
    data: await api.chart(asked.view, { ...asked.spec, x, y }, lane),
  }),
)
onBeforeUnmount(() => api.cancelLane(lane))

defineExpose({
  data: computed(() => (loading.value ? undefined : result.value?.data)),
  toSvg: (title?: string): string => chart.value!.toSvg(title),
  toPng: (title?: string): Promise<string> => chart.value!.toPng(title),
})
</script>

<template>
  <div class="live pane" :aria-busy="loading">
    <ChartView v-if="result" ref="chart" v-model:zoom="zoom" v-bind="result" :brush :on-brush />
    <StateMessage v-else-if="failure" title="The chart could not be drawn" :failure>
      <button class="button" @click="retry">Try again</button>
    </StateMessage>
    <StateMessage v-else title="Counting every row…" />
  </div>
</template>

<style scoped>
.live {
  height: 100%;
}

/* After a pause, so that quick answers do not flicker. */
[aria-busy='true'] > .chart {
  opacity: 0.45;
  transition: opacity 0.2s 0.25s;
}
</style>
