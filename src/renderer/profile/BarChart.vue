<script setup lang="ts">
import { useResizeObserver } from '@vueuse/core'
import { BarChart } from 'echarts/charts'
import { GridComponent, TooltipComponent } from 'echarts/components'
import { type ECharts, init, use } from 'echarts/core'
import { SVGRenderer } from 'echarts/renderers'
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue'
import type { Bar } from './bars.ts'
import { barChartOption } from './chart-option.ts'

use([BarChart, GridComponent, TooltipComponent, SVGRenderer])

const { bars, rows, touching } = defineProps<{
  label: string
  bars: Bar[]
  rows: number
  touching: boolean
}>()
const emit = defineEmits<{ pick: [bar: Bar] }>()

const element = useTemplateRef('element')
let chart: ECharts
let focused = -1

const draw = (): void => chart.setOption(barChartOption(bars, rows, touching), true)

/** Anywhere above a bar counts, since the interesting ones are often a pixel high. */
function barAt(x: number, y: number): Bar | undefined {
  if (!chart.containPixel('grid', [x, y])) return
  const [index] = chart.convertFromPixel('grid', [x, y])
  return bars[index]
}

function pick(bar: Bar | undefined): void {
  if (bar?.count && bar.filter) emit('pick', bar)
}

function step(by: number): void {
  focused = (Math.max(focused, by > 0 ? -1 : 0) + by + bars.length) % bars.length
  chart.dispatchAction({ type: 'showTip', seriesIndex: 0, dataIndex: focused })
}

onMounted(() => {
  chart = init(element.value, null, { renderer: 'svg' })
  const surface = chart.getZr()
  surface.on('click', ({ offsetX, offsetY }) => pick(barAt(offsetX, offsetY)))
  surface.on('mousemove', ({ offsetX, offsetY }) => {
    const bar = barAt(offsetX, offsetY)
    surface.setCursorStyle(bar?.count && bar.filter ? 'pointer' : 'default')
  })
  draw()
})
watch(() => [bars, rows], draw)
useResizeObserver(element, () => chart.resize())
onBeforeUnmount(() => chart.dispose())
</script>

<template>
  <div
    ref="element"
    class="chart"
    role="figure"
    tabindex="0"
    :aria-label="label"
    @keydown.left.prevent="step(-1)"
    @keydown.right.prevent="step(1)"
    @keydown.enter="pick(bars[focused])"
    @blur="chart.dispatchAction({ type: 'hideTip' })"
  />
</template>

<style scoped>
.chart {
  height: clamp(170px, 27vh, 320px);
  border-radius: var(--radius);
}
</style>
