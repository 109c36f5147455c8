import { useElementVisibility, useResizeObserver } from '@vueuse/core'
import { BarChart, LineChart } from 'echarts/charts'
import { GridComponent, TooltipComponent } from 'echarts/components'
import { type ECharts, init, use } from 'echarts/core'
import { SVGRenderer } from 'echarts/renderers'
import { onBeforeUnmount, onMounted, type Ref, shallowRef, watch } from 'vue'
import type { Plot } from './plot.ts'
import { plotOption, RULER } from './plot-option.ts'
import './text-cache.ts'

use([BarChart, LineChart, GridComponent, TooltipComponent, SVGRenderer])

/** About what the value axis takes of a chart's width. */
const AXIS_PIXELS = 44

export interface Mark {
  index: number
  series: number
}

export interface Chart {
  /** The pixel at which a place on the bottom axis lies. */
  xOf(at: number): number
  indexAt(x: number): number
  /** Anywhere above a mark counts, since the interesting ones are often a pixel high. */
  markAt(x: number, y: number): Mark | undefined
  showTooltip(index: number): void
  hideTooltip(): void
}

/** Keeps `plot` drawn in `element`. A change is drawn only once the chart is in sight. */
export function useChart(
  element: Readonly<Ref<HTMLElement | null>>,
  plot: () => Plot,
  tooltip: (plot: Plot, index: number) => HTMLElement,
): Chart {
  let chart: ECharts
  let drawn: Plot
  const inSight = useElementVisibility(element)
  const ruler = shallowRef({ origin: 0, step: 1 })

  function draw(): void {
    drawn = plot()
    chart.setOption(
      plotOption(drawn, chart.getWidth() - AXIS_PIXELS, (index) => tooltip(drawn, index)),
      true,
    )
    const [origin, next] = [0, 1].map((at) => chart.convertToPixel(RULER, at))
    ruler.value = { origin, step: next - origin }
  }

  onMounted(() => {
    chart = init(element.value, null, { renderer: 'svg' })
    draw()
  })
  watch([plot, inSight], () => inSight.value && drawn !== plot() && draw())
  useResizeObserver(element, ([{ target }]) => {
    if (target.clientWidth === chart.getWidth() && target.clientHeight === chart.getHeight()) return
    chart.resize()
    draw()
  })
  onBeforeUnmount(() => chart.dispose())

  const xOf = (at: number): number => ruler.value.origin + at * ruler.value.step
  const indexAt = (x: number): number =>
    Math.min(Math.max(Math.round((x - ruler.value.origin) / ruler.value.step), 0), drawn.titles.length - 1)

  function markAt(x: number, y: number): Mark | undefined {
    if (!chart.containPixel({ gridIndex: 0 }, [x, y])) return
    const index = indexAt(x)
    const height = chart.convertFromPixel({ yAxisIndex: 0 }, y)
    const distances = drawn.series.map(({ values }) => Math.abs((values[index] ?? Infinity) - height))
    return { index, series: Math.max(distances.indexOf(Math.min(...distances)), 0) }
  }

  const hideTooltip = (): void => chart.dispatchAction({ type: 'hideTip' })

  function showTooltip(index: number): void {
    // ECharts would keep the old text while it stays on one mark.
    hideTooltip()
    chart.dispatchAction({ type: 'showTip', x: xOf(index), y: chart.getHeight() / 3 })
  }

  return { xOf, indexAt, markAt, showTooltip, hideTooltip }
}
