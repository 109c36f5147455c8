<script setup lang="ts">
import { computed, onBeforeUnmount, shallowRef, useTemplateRef, watch } from 'vue'
import type { ChartSpec, Range } from '../../contract/charts.ts'
import type { Filter, View } from '../../contract/view.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import StateMessage from '../ui/StateMessage.vue'
import ChartView from './ChartView.vue'

const { view, spec, lane } = defineProps<{
  view: View
  spec: ChartSpec
  lane: string
  brush?: Filter[]
  /** Without a listener for `brush`, one is only shown, and a drag zooms. */
  onBrush?: (filters: Filter[]) => void
}>()

const chart = useTemplateRef('chart')
/** The engine bins these parts of the axes anew, and more finely. */
const zoom = shallowRef<{ x?: Range; y?: Range }>({})
watch(
  () => JSON.stringify([spec.kind, spec.x, spec.y]),
  () => (zoom.value = {}),
)

const { result, failure, loading, retry } = useQuery(
  () => ({ view: { ...view, sort: [] }, spec, zoom: zoom.value }),
  async (input) => {
    const { x, y } = input.spec
    const zoomed = {
      ...input.spec,
      x: x && { ...x, range: input.zoom.x ?? x.range },
      y: y && { ...y, range: input.zoom.y ?? y.range },
    }
    // The answer is drawn with the spec that it is for, also while the next one loads.
    return { spec: input.spec, data: await api.chart(input.view, zoomed, lane) }
  },
)
onBeforeUnmount(() => api.cancelLane(lane))

defineExpose({
  data: computed(() => result.value?.data),
  toSvg: (title?: string): string => chart.value!.toSvg(title),
  toPng: (title?: string): Promise<string> => chart.value!.toPng(title),
})
</script>

<template>
  <div class="live pane" :aria-busy="loading">
    <ChartView v-if="result" ref="chart" v-bind="result" :brush :on-brush @zoom="zoom = $event" />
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
[aria-busy='true'] > [role='figure'] {
  opacity: 0.45;
  transition: opacity 0.2s 0.25s;
}
</style>
