<script setup lang="ts">
import { ZoomIn } from '@lucide/vue'
import { useElementSize } from '@vueuse/core'
import { type ECharts, init } from 'echarts/core'
import { computed, onBeforeUnmount, onMounted, useTemplateRef, watch, watchPostEffect } from 'vue'
import { chartTitle } from '../../contract/chart-text.ts'
import type { ChartData, ChartSpec } from '../../contract/charts.ts'
import type { Filter } from '../../contract/view.ts'
import IconButton from '../ui/IconButton.vue'
import ChartLegend from './figure/ChartLegend.vue'
import ChartOverlay from './figure/ChartOverlay.vue'
import ChartTooltip from './figure/ChartTooltip.vue'
import { frameOf, pixelOf } from './figure/frame.ts'
import { chartOption } from './figure/option.ts'
import { pngOf, svgOf } from './figure/picture.ts'
import { describeChart, readoutAt, spoken } from './figure/readout.ts'
import { keptIn, sceneOf } from './figure/scene.ts'
import type { Pixel } from './figure/sketch.ts'
import { useGestures } from './figure/use-gestures.ts'

const {
  spec,
  data,
  brush = [],
  onBrush,
} = defineProps<{
  spec: ChartSpec
  data: ChartData
  brush?: Filter[]
  /** Without a listener for `brush`, one is only shown, and a drag zooms. */
  onBrush?: (filters: Filter[]) => void
}>()
/** Picks the slots that are shown. */
const zoom = defineModel<Filter[]>('zoom', { default: () => [] })
watch(
  () => JSON.stringify([spec.kind, spec.x, spec.y]),
  () => zoom.value.length > 0 && (zoom.value = []),
)

const surface = useTemplateRef('surface')
const { width, height } = useElementSize(surface)
const scene = computed(() => sceneOf(spec, data, zoom.value))
const frame = computed(() =>
  width.value > 0 && scene.value.marks.length > 0
    ? frameOf(scene.value, { left: 0, top: 0, width: width.value, height: height.value })
    : undefined,
)
const { cursor, anchor, zooming, ...gestures } = useGestures(frame, {
  zoom,
  brush: () => brush,
  setBrush: () => onBrush,
})

let chart: ECharts
onMounted(() => {
  chart = init(surface.value, null, { renderer: 'svg', width: 1, height: 1 })
  watchPostEffect(() => {
    chart.clear()
    if (!frame.value) return
    chart.resize(frame.value.box)
    chart.setOption(chartOption(frame.value, brush))
  })
})
onBeforeUnmount(() => chart.dispose())

const tooltip = computed(() => {
  const [place, drawn] = [cursor.value, frame.value]
  if (!place || !drawn || (drawn.scene.hasPoints && place.pixel && !place.point)) return undefined
  const { x, y } = drawn.scene
  const [left, top] =
    place.pixel ?? pixelOf(drawn, drawn.panels[place.facet], x.centre(place.x), y?.centre(place.y) ?? 0.8)
  const corner = surface.value!.getBoundingClientRect()
  return {
    readout: readoutAt(drawn.scene, place, place.point),
    at: [corner.left + left, corner.top + top] as Pixel,
  }
})

defineExpose({
  toSvg: (title?: string): string => svgOf(scene.value, surface.value!, title),
  toPng: async (title?: string): Promise<string> => pngOf(scene.value, surface.value!, title),
})
</script>

<template>
  <div class="chart pane">
    <div class="head row">
      <ChartLegend
        v-if="frame && (data.color || scene.shades)"
        :scene
        :kept="keptIn(scene, 'color', brush)"
        :pick="onBrush && gestures.pickColor"
      />
      <span class="grow" />
      <button v-if="zoom.length > 0" class="button compact" @click="zoom = []">Reset zoom</button>
      <IconButton
        v-if="onBrush && frame && data.x"
        class="tool compact"
        :icon="ZoomIn"
        label="Zoom by dragging (or drag with Alt)"
        :aria-pressed="zooming"
        @click="zooming = !zooming"
      />
    </div>
    <div
      class="figure"
      :class="{ active: cursor, zooming: zooming || !onBrush }"
      role="figure"
      tabindex="0"
      :aria-label="chartTitle(spec)"
      :aria-description="describeChart(scene)"
      @pointerdown.left="gestures.press"
      @pointermove="gestures.hover"
      @pointerleave="gestures.leave"
      @keydown="gestures.onKey"
      @blur="gestures.leave"
    >
      <div ref="surface" class="surface" />
      <ChartOverlay v-if="frame" :frame :brush :cursor :anchor />
      <p v-else-if="scene.marks.length === 0" class="empty faint">No rows to draw.</p>
      <slot v-if="frame" :frame />
      <span class="unseen" aria-live="polite">{{
        tooltip && !cursor?.pixel ? spoken(tooltip.readout) : ''
      }}</span>
    </div>
    <p v-if="scene.notes.length > 0" class="notes small faint selectable" role="note">
      {{ scene.notes.join(' ') }}
    </p>
    <ChartTooltip v-if="tooltip" v-bind="tooltip" />
  </div>
</template>

<style scoped>
.chart {
  height: 100%;
}

.head {
  flex: none;
  gap: 4px;
  align-items: flex-start;
  min-height: 22px;
}

.button.tool.compact {
  padding: 0;
}

.chart:not(:hover, :focus-within) .tool[aria-pressed='false'] {
  opacity: 0;
}

.figure {
  position: relative;
  flex: 1;
  min-height: 100px;
  border-radius: var(--radius);
  touch-action: pan-y;
  user-select: none;

  &.active {
    cursor: crosshair;
  }

  &.active.zooming {
    cursor: zoom-in;
  }
}

.surface,
.empty {
  position: absolute;
  inset: 0;
  overflow: clip;
  pointer-events: none;
}

.empty {
  display: grid;
  place-items: center;
}

.notes {
  flex: none;
  max-height: 30%;
  padding-top: 4px;
  overflow: auto;
}
</style>
