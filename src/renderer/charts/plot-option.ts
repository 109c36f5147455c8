import type { EChartsCoreOption } from 'echarts/core'
import { formatCompact } from '../ui/format.ts'
import type { Plot, Scale, Series, Tick } from './plot.ts'

const MAX_LABEL = 22
/** About this many characters fit side by side under the chart. */
const ACROSS = 70
const CHARACTER_PIXELS = 6.5
const TICK_GAP_PIXELS = 10
// The chart is SVG, so it can use the theme's variables, and follows a change of theme unasked.
const LABEL = { color: 'var(--muted)', fontFamily: 'Inter Variable', fontSize: 11 }

/** Runs under the marks' own axis, and can name the places between them. */
export const RULER = { xAxisIndex: 1 }

function tickLabels(ticks: Tick[]): object {
  const labels = new Map(ticks.map(({ at, label }) => [at, label]))
  const formatter = (at: number): string => labels.get(at) ?? ''
  return { ...LABEL, hideOverlap: true, customValues: [...labels.keys()], formatter }
}

/** Drops the ticks that would crowd the one before. ECharts would leave uneven gaps. */
function roomyTicks(ticks: Tick[], pixelsPerMark: number): Tick[] {
  const kept: Tick[] = []
  for (const tick of ticks) {
    const last = kept.at(-1)
    const needed = (CHARACTER_PIXELS * (tick.label.length + (last?.label.length ?? 0))) / 2 + TICK_GAP_PIXELS
    if (!last || (tick.at - last.at) * pixelsPerMark >= needed) kept.push(tick)
  }
  return kept
}

function valueAxis({ format, min, max, ticks }: Scale): object {
  return {
    type: 'value',
    min,
    max,
    minInterval: format ? 0 : 1,
    splitNumber: max === 1 ? 2 : 3,
    axisLabel: ticks ? tickLabels(ticks) : { ...LABEL, formatter: format ?? formatCompact },
    axisLine: { show: false, onZero: false },
    axisTick: { show: false, customValues: ticks?.map(({ at }) => at) },
    splitLine: { lineStyle: { color: 'var(--line-soft)' } },
  }
}

function bars({ values, color }: Series, { spaced }: Plot): object {
  return {
    type: 'bar',
    // Null draws nothing, while the smallest count still shows.
    data: values.map((value) => value || null),
    barMinHeight: 2,
    barMaxWidth: 72,
    barGap: '8%',
    barCategoryGap: spaced ? '30%' : '8%',
    itemStyle: { color, borderRadius: [2, 2, 0, 0] },
    emphasis: { itemStyle: { color: color === 'var(--bar)' ? 'var(--accent)' : color } },
  }
}

function line({ values, color, shape }: Series): object {
  const isAlone = (index: number): boolean => values[index - 1] == null && values[index + 1] == null
  return {
    type: 'line',
    // Where lines coincide, the one with an area is the main one.
    z: shape === 'area' ? 3 : 2,
    // A value between two gaps has no line, so it gets a dot.
    data: values.map((value, index) => ({ value, symbol: isAlone(index) ? 'circle' : 'none' })),
    showAllSymbol: true,
    symbolSize: 4,
    itemStyle: { color },
    lineStyle: { color, width: 1.75, join: 'round' },
    areaStyle: shape === 'area' ? { color, opacity: 0.1 } : undefined,
    emphasis: { disabled: true },
  }
}

export function plotOption(
  plot: Plot,
  width: number,
  tooltip: (index: number) => HTMLElement,
): EChartsCoreOption {
  const { titles, axis, spaced } = plot
  const labels = 'labels' in axis ? axis.labels : undefined
  const slanted = spaced && labels?.some(({ length }) => length * labels.length > ACROSS)
  return {
    animation: false,
    grid: { top: plot.rules ? 22 : 8, right: 4, bottom: slanted ? 62 : 24, left: 0 },
    tooltip: {
      trigger: 'axis',
      confine: true,
      transitionDuration: 0,
      axisPointer: { type: 'shadow', shadowStyle: { color: 'var(--hover)' } },
      backgroundColor: 'var(--raised)',
      borderWidth: 0,
      padding: [6, 10],
      textStyle: { ...LABEL, color: 'var(--text)', fontSize: 13 },
      extraCssText: 'max-width: 420px; box-shadow: var(--shadow); border-radius: var(--radius); z-index: 2',
      formatter: ([{ dataIndex }]: { dataIndex: number }[]) => tooltip(dataIndex),
    },
    xAxis: [
      {
        type: 'category',
        data: (labels ?? titles).map((text) =>
          text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL)}…` : text,
        ),
        axisLabel: {
          ...LABEL,
          show: Boolean(labels),
          hideOverlap: !slanted,
          ...(spaced && { interval: 0 }),
          ...(slanted && { rotate: 35, width: 84, overflow: 'truncate' }),
        },
        axisLine: { onZero: false, lineStyle: { color: 'var(--line-strong)' } },
        axisTick: { show: false },
      },
      {
        type: 'value',
        position: 'bottom',
        min: -0.5,
        max: titles.length - 0.5,
        axisLabel:
          'ticks' in axis ? tickLabels(roomyTicks(axis.ticks, width / titles.length)) : { show: false },
        axisLine: { show: false },
        axisTick: { show: false },
        axisPointer: { show: false },
        splitLine: { show: false },
      },
    ],
    yAxis: valueAxis(plot.scale ?? {}),
    series: plot.series.map((series) => (series.shape === 'bar' ? bars(series, plot) : line(series))),
  }
}
