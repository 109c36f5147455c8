import { CustomChart } from 'echarts/charts'
import { GridComponent } from 'echarts/components'
import { type EChartsCoreOption, use } from 'echarts/core'
import { SVGRenderer } from 'echarts/renderers'
import { isOther } from '../../../contract/chart-brush.ts'
import { CHANNELS, type ChartKind } from '../../../contract/charts.ts'
import type { Filter } from '../../../contract/view.ts'
import { oneLine } from '../../ui/values.ts'
import { drawBars, drawBoxes } from './draw-bars.ts'
import { drawDensity, drawHeat, drawPoints } from './draw-cells.ts'
import { drawBands, drawLines } from './draw-lines.ts'
import { boxOf, type Frame, type FrameAxis } from './frame.ts'
import { FONT, LABEL_GAP, TITLE_PIXELS } from './layout.ts'
import type { Pen } from './pen.ts'
import { keptIn } from './scene.ts'
import { type Paint, Sketch } from './sketch.ts'
import '../text-cache.ts'

use([CustomChart, GridComponent, SVGRenderer])

/** How strongly marks outside a brush are drawn. */
const FADED = 0.22
const TIME_TICK_PIXELS = 90
const TIME_LABELS = {
  year: '{yyyy}',
  month: '{MMM}',
  day: '{d} {MMM}',
  hour: '{HH}:{mm}',
  minute: '{HH}:{mm}',
  second: '{HH}:{mm}:{ss}',
}

const DRAW: Record<ChartKind, (pen: Pen) => void> = {
  bar: drawBars,
  histogram: drawBars,
  line: drawLines,
  area: drawLines,
  box: drawBoxes,
  bands: drawBands,
  heat: drawHeat,
  scatter: (pen) => (pen.frame.scene.hasPoints ? drawPoints : drawDensity)(pen),
}

function axisOption(
  axis: FrameAxis,
  pixels: number,
  labelled: boolean,
  ruled: boolean,
  paint: Paint,
): object {
  const { ticks, times, reach, fit, fontSize } = axis
  const places = ticks.map(({ at }) => Math.min(Math.max(at, 0), 1))
  const label = {
    show: labelled,
    color: paint('var(--muted)'),
    fontFamily: FONT.family,
    fontSize,
    lineHeight: fontSize + 1,
    margin: LABEL_GAP,
  }
  const common = {
    axisLine: { show: false },
    splitLine: { show: ruled, lineStyle: { color: paint('var(--line-soft)') } },
  }
  if (times)
    return {
      ...common,
      type: 'time',
      min: 1000 * times[0],
      max: 1000 * times[1],
      splitNumber: Math.max(Math.floor(pixels / TIME_TICK_PIXELS), 2),
      axisTick: { show: labelled, length: 3, lineStyle: { color: paint('var(--line-strong)') } },
      axisLabel: { ...label, hideOverlap: true, formatter: TIME_LABELS },
    }
  return {
    ...common,
    type: 'value',
    min: 0,
    max: 1,
    axisTick: { show: false, customValues: places },
    axisLabel: {
      ...label,
      customValues: places,
      formatter: (at: number) => ticks[places.indexOf(at)].label,
      width: reach,
      overflow: fit === 'wrapped' ? 'break' : 'truncate',
      ellipsis: '…',
      rotate: { wrapped: 0, slanted: 45, upright: 90 }[fit ?? 'wrapped'],
    },
  }
}

function drawTitles({ scene, box, area, panels, side, bottom }: Frame, sketch: Sketch): void {
  const lettering = { align: 'center', fontWeight: 500 } as const
  sketch.text(oneLine(side.title), [box.left + 8, area.top + area.height / 2], {
    ...lettering,
    upright: true,
    width: box.height - 16,
  })
  sketch.text(oneLine(bottom.title), [area.left + area.width / 2, box.top + box.height - 8], {
    ...lettering,
    width: area.width,
  })
  const { facet } = scene.data
  if (!facet) return
  for (const { left, top, width, facet: slot } of panels) {
    // A bare number or truth value would not say what it is of.
    const shrink = isOther(facet.slots[slot]) ? (scene.heights?.otherShrunk ?? 1) : 1
    const name = `${/^(-?[\d.]|true$|false$)/.test(facet.slots[slot].label) && !facet.period ? `${scene.spec.facet} ` : ''}${facet.slots[slot].label}${shrink > 1 ? ` ÷ ${shrink}` : ''}`
    sketch.text(oneLine(name), [left, top - TITLE_PIXELS / 2 + 1], {
      fill: 'var(--text)',
      fontWeight: 500,
      width,
    })
  }
}

/** `sketch` may hold more to draw, around the frame. */
export function chartOption(
  frame: Frame,
  brush: Filter[],
  paint: Paint = (color) => color,
  sketch = new Sketch(),
): EChartsCoreOption {
  const { scene, panels, side, bottom } = frame
  const { kind } = scene.spec
  const kept = CHANNELS.map((channel) => keptIn(scene, channel, brush))
  const strength: Pen['strength'] = (mark) =>
    CHANNELS.some((channel, index) => kept[index]?.[mark[channel] ?? -1] === false) ? FADED : 1
  const byFacet = Map.groupBy(scene.marks, ({ facet }) => facet)
  for (const panel of panels) {
    const zero = scene.heights?.place(0) ?? 0
    const base = zero > 0 && zero <= 1 ? zero : 0
    if (kind !== 'heat') sketch.box(boxOf(frame, panel, [0, 1], [base, base]), { fill: 'var(--line-strong)' })
    DRAW[kind]({ frame, panel, sketch, strength, marks: byFacet.get(panel.facet) ?? [] })
  }
  drawTitles(frame, sketch)
  const children = sketch.elements(paint)
  return {
    animation: false,
    useUTC: true,
    grid: panels.map(({ left, top, width, height }) => ({
      left,
      top,
      width,
      height,
      outerBoundsMode: 'none',
    })),
    xAxis: panels.map(({ width, isLowest }, gridIndex) => ({
      ...axisOption(bottom, width, isLowest, bottom.ruled || kind === 'scatter', paint),
      gridIndex,
    })),
    yAxis: panels.map(({ height, isLeftmost }, gridIndex) => ({
      ...axisOption(side, height, isLeftmost, side.ruled && kind !== 'heat', paint),
      gridIndex,
    })),
    series: {
      type: 'custom',
      coordinateSystem: 'none',
      silent: true,
      data: [0],
      renderItem: () => ({ type: 'group', children }),
    },
  }
}
