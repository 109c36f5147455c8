<script setup lang="ts">
import { computed, ref, shallowRef, useTemplateRef } from 'vue'
import { followDrag } from '../ui/drag.ts'
import type { Plot, Span } from './plot.ts'
import { tooltipFor } from './tooltip.ts'
import { type Mark, useChart } from './use-chart.ts'

/** A press that moves further than this is a drag. */
const DRAG_PIXELS = 4

const { plot, pick, brush, span } = defineProps<{
  label: string
  plot: Plot
  /** Answers a click on a mark. */
  pick?: (index: number, series: number) => void
  /** Answers a drag across marks. */
  brush?: (span: Span) => void
  span?: Span
}>()

const surface = useTemplateRef('surface')
/** The mark that the keyboard is on. */
const cursor = shallowRef<Mark>()
const pointing = ref(false)
/** Where a brush began, and where it is now. */
const stroke = shallowRef<Span>()
const chart = useChart(
  surface,
  () => plot,
  (drawn, index) => tooltipFor(drawn, index, cursor.value?.series),
)

const brushed = computed(() => stroke.value && (stroke.value.toSorted((a, b) => a - b) as Span))
const band = computed(() => {
  const [first, last] = brushed.value ?? span ?? []
  if (first === undefined || last === undefined) return undefined
  const left = chart.xOf(first - 0.5)
  return { left: `${left}px`, width: `${chart.xOf(last + 0.5) - left}px` }
})
const spoken = computed(() => {
  const { index = -1, series = 0 } = cursor.value ?? {}
  return plot.titles[index] ? `${plot.titles[index]}: ${plot.series[series]?.describe(index)}` : ''
})

function canPick(mark: Mark | undefined): mark is Mark {
  if (!pick || !mark) return false
  return plot.hasRows?.(mark.index, mark.series) ?? Boolean(plot.series[mark.series]?.values[mark.index])
}

function pointOf({ clientX, clientY }: PointerEvent): [number, number] {
  const { left, top } = surface.value!.getBoundingClientRect()
  return [clientX - left, clientY - top]
}

/** Ends a brush if there is one, and otherwise picks the mark. */
function finish(mark: Mark | undefined): void {
  if (brushed.value) brush?.(brushed.value)
  else if (canPick(mark)) pick?.(mark.index, mark.series)
  stroke.value = undefined
}

function press(down: PointerEvent): void {
  const [x, y] = pointOf(down)
  const mark = chart.markAt(x, y)
  if (!mark) return
  stroke.value = cursor.value = undefined
  const extend = (move: PointerEvent): void => {
    if (brush && (stroke.value || Math.abs(move.clientX - down.clientX) > DRAG_PIXELS))
      stroke.value = [mark.index, chart.indexAt(pointOf(move)[0])]
  }
  followDrag(down, extend, () => finish(mark))
}

function moveTo(place: number, series: number, extending = false): void {
  const { length } = plot.titles
  if (length === 0) return
  const brushing = extending && brush
  const index = brushing ? Math.min(Math.max(place, 0), length - 1) : (place + length) % length
  stroke.value = brushing ? [stroke.value?.[0] ?? cursor.value?.index ?? index, index] : undefined
  cursor.value = { index, series: (series + plot.series.length) % plot.series.length }
  chart.showTooltip(index)
}

function leave(): void {
  stroke.value = cursor.value = undefined
  chart.hideTooltip()
}

function onKey(event: KeyboardEvent): void {
  const { index, series = 0 } = cursor.value ?? {}
  const keys: Partial<Record<string, () => void>> = {
    ArrowLeft: () => moveTo((index ?? 0) - 1, series, event.shiftKey),
    ArrowRight: () => moveTo((index ?? -1) + 1, series, event.shiftKey),
    Home: () => moveTo(0, series, event.shiftKey),
    End: () => moveTo(plot.titles.length - 1, series, event.shiftKey),
    ArrowUp: () => moveTo(index ?? 0, series - 1),
    ArrowDown: () => moveTo(index ?? 0, series + 1),
    Enter: () => finish(cursor.value),
    Escape: leave,
  }
  if (keys[event.key]) event.preventDefault()
  keys[event.key]?.()
}
</script>

<template>
  <div
    class="chart"
    :class="{ pointing, brushable: brush }"
    role="figure"
    tabindex="0"
    :aria-label="label"
    @pointerdown.left="press"
    @pointermove="pointing = canPick(chart.markAt(...pointOf($event)))"
    @keydown="onKey"
    @blur="leave"
  >
    <div v-if="band" class="band" :style="band" />
    <div ref="surface" class="surface" />
    <span
      v-for="({ at, label: name }, index) in plot.rules"
      :key="name"
      class="rule small"
      :class="{ before: index === 0 && plot.rules!.length > 1 }"
      :style="{ left: `${chart.xOf(at)}px` }"
    >
      <span>{{ name }}</span>
    </span>
    <span class="unseen" aria-live="polite">{{ spoken }}</span>
  </div>
</template>

<style scoped>
.chart {
  position: relative;
  height: var(--chart-height, clamp(170px, 27vh, 320px));
  border-radius: var(--radius);
  user-select: none;
}

.surface {
  position: absolute;
  inset: 0;
}

/* ECharts sets a cursor of its own on each shape. */
.chart :deep(svg) {
  cursor: default;
}

.pointing :deep(svg) {
  cursor: pointer;
}

.brushable :deep(svg) {
  cursor: crosshair;
}

.band,
.rule {
  position: absolute;
  top: 4px;
  bottom: 24px;
  pointer-events: none;
}

.band {
  border-inline: 1px solid var(--accent);
  background: var(--accent-soft);
}

.rule {
  border-left: 1px dashed var(--muted);

  > span {
    position: absolute;
    top: -3px;
    padding: 0 5px;
    white-space: nowrap;
  }

  &.before > span {
    right: 0;
  }
}
</style>
