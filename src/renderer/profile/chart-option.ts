import type { EChartsCoreOption } from 'echarts/core'
import { formatCompact, formatShare, plural } from '../ui/format.ts'
import type { Bar } from './bars.ts'

const MAX_LABEL = 22
/** About this many characters fit side by side under the chart. */
const ACROSS = 70
// The chart is SVG, so it can use the theme's variables, and follows a change of theme unasked.
const LABEL = { color: 'var(--muted)', fontFamily: 'Inter Variable', fontSize: 11 }

/** An element, because ECharts would parse a string as HTML. */
function tooltipFor({ description, count }: Bar, rows: number): HTMLElement {
  const line = (textContent: string, className: string): HTMLElement =>
    Object.assign(document.createElement('div'), { textContent, className })
  const tooltip = document.createElement('div')
  tooltip.append(
    line(description, 'cut'),
    line(`${plural(count, 'row')} · ${formatShare(count, rows)}`, 'muted figures'),
  )
  return tooltip
}

/** The bars of a histogram or timeline are `touching`; those of separate values are not. */
export function barChartOption(bars: Bar[], rows: number, touching: boolean): EChartsCoreOption {
  const longest = Math.max(...bars.map(({ label }) => label.length))
  const slanted = !touching && longest * bars.length > ACROSS
  return {
    animation: false,
    grid: { top: 8, right: 4, bottom: slanted ? 62 : 24, left: 0 },
    tooltip: {
      trigger: 'axis',
      confine: true,
      transitionDuration: 0,
      axisPointer: { type: 'shadow', shadowStyle: { color: 'var(--hover)' } },
      backgroundColor: 'var(--raised)',
      borderWidth: 0,
      padding: [6, 10],
      textStyle: { ...LABEL, color: 'var(--text)', fontSize: 13 },
      extraCssText: 'max-width: 420px; box-shadow: var(--shadow); border-radius: var(--radius)',
      formatter: ([{ dataIndex }]: { dataIndex: number }[]) => tooltipFor(bars[dataIndex], rows),
    },
    xAxis: {
      type: 'category',
      data: bars.map(({ label }) => (label.length > MAX_LABEL ? `${label.slice(0, MAX_LABEL)}…` : label)),
      axisLabel: {
        ...LABEL,
        hideOverlap: !slanted,
        ...(!touching && { interval: 0 }),
        ...(slanted && { rotate: 35, width: 84, overflow: 'truncate' }),
      },
      axisLine: { lineStyle: { color: 'var(--line-strong)' } },
      axisTick: { show: false },
    },
    yAxis: {
      type: 'value',
      minInterval: 1,
      splitNumber: 3,
      axisLabel: { ...LABEL, formatter: formatCompact },
      splitLine: { lineStyle: { color: 'var(--line-soft)' } },
    },
    series: {
      type: 'bar',
      // Null draws nothing, while the smallest count still shows.
      data: bars.map(({ count }) => count || null),
      barMinHeight: 2,
      barMaxWidth: 72,
      barCategoryGap: touching ? '8%' : '30%',
      itemStyle: { color: 'var(--bar)', borderRadius: [2, 2, 0, 0] },
      emphasis: { itemStyle: { color: 'var(--accent)' } },
    },
  }
}
