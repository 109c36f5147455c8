import { type ChartMark, DEFAULT_QUANTILES } from '../../../contract/charts.ts'
import type { Span } from '../plot.ts'
import { pixelOf } from './frame.ts'
import { isCount, numberOf } from './heights.ts'
import { FONT } from './layout.ts'
import type { Pen } from './pen.ts'
import type { Ink, Pixel } from './sketch.ts'

/** With this much room, each point gets a dot. */
const DOT_PIXELS = 22

interface Step {
  slot: number
  values: number[]
}

/** The unbroken stretches of a series. A slot without values is a gap, unless the slots are just the values that occur. */
function runsOf({ frame }: Pen, valuesAt: (slot: number) => number[] | undefined): Step[][] {
  const { shown, centre } = frame.scene.x
  const isPoints = frame.scene.data.x!.slots.every(({ at }) => at && at[0] === at[1])
  const gaps = shown.slice(1).map((slot, index) => centre(slot) - centre(shown[index]))
  const joinsAll = isPoints && gaps.some((gap) => Math.abs(gap - gaps[0]) > 1e-9)
  const runs: Step[][] = [[]]
  for (const slot of shown) {
    const values = valuesAt(slot)
    if (values?.every(Number.isFinite)) runs.at(-1)!.push({ slot, values })
    else if (!joinsAll) runs.push([])
  }
  return runs.filter((run) => run.length > 0)
}

function trace({ frame, panel }: Pen, run: Step[], index: number): Pixel[] {
  const { x, heights } = frame.scene
  return run.map(({ slot, values }) =>
    pixelOf(frame, panel, x.centre(slot), Math.max(heights!.place(values[index]), 0)),
  )
}

/** A value between two gaps has no line, so it gets a dot, or a narrow band. */
function stroke({ sketch }: Pen, pixels: Pixel[], ink: Ink, dotted = false): void {
  if (pixels.length > 1) sketch.line(pixels, ink)
  if (pixels.length === 1 || dotted)
    for (const pixel of pixels)
      sketch.dot(pixel, ink.lineWidth! + 0.75, { fill: ink.stroke, opacity: ink.opacity })
}

function fill(pen: Pen, run: Step[], [lower, upper]: Span, ink: Ink): void {
  const widened = (pixels: Pixel[]): Pixel[] =>
    pixels.length > 1 ? pixels : [-2, 2].map((by) => [pixels[0][0] + by, pixels[0][1]])
  pen.sketch.line([...widened(trace(pen, run, upper)), ...widened(trace(pen, run, lower)).reverse()], ink)
}

function seriesOf({ marks }: Pen): [color: number, bySlot: Map<number, ChartMark>][] {
  return [...Map.groupBy(marks, ({ color }) => color)].map(([color, own]) => [
    color,
    new Map(own.map((mark) => [mark.x, mark])),
  ])
}

export function drawLines(pen: Pen): void {
  const { heights, colors, spec, x } = pen.frame.scene
  const isStacked = heights!.stack !== 'grouped'
  const dotted = spec.kind === 'line' && pen.panel.width / x.shown.length > DOT_PIXELS
  // In a stack, a series that lacks a slot runs along the top of those below it.
  const reached = new Map(isStacked ? pen.marks.map((mark) => [mark.x, 0]) : [])
  const empty = isCount(spec) && !heights!.log ? [0, 0] : undefined
  for (const [color, bySlot] of seriesOf(pen)) {
    const runs = runsOf(pen, (slot) => {
      const [extent, top] = [heights!.extents.get(bySlot.get(slot)!), reached.get(slot)]
      if (extent && isStacked) reached.set(slot, Math.max(extent[1], top!))
      return extent ?? (top === undefined ? empty : [top, top])
    })
    const opacity = pen.strength({ color })
    for (const run of runs) {
      if (spec.kind === 'area')
        fill(pen, run, [0, 1], { fill: colors[color], opacity: opacity * (isStacked ? 0.8 : 0.18) })
      if (!isStacked)
        stroke(
          pen,
          trace(pen, run, 1),
          { stroke: colors[color], opacity, lineWidth: run.length > pen.panel.width / 3 ? 1.25 : 1.75 },
          dotted,
        )
    }
  }
}

function labelBands(pen: Pen, last: Step, quantiles: number[]): void {
  let free = Infinity
  for (const [index, at] of quantiles.entries()) {
    const [[, y]] = trace(pen, [last], index)
    free = Math.min(y, free - FONT.size - 1)
    pen.sketch.text(at === 0.5 ? 'Median' : String(at), [pen.panel.left + pen.panel.width + 4, free])
  }
}

export function drawBands(pen: Pen): void {
  const { colors, spec, data } = pen.frame.scene
  const { quantiles = DEFAULT_QUANTILES } = spec
  const distances = quantiles.map((at) => Math.abs(at - 0.5))
  const main = distances.indexOf(Math.min(...distances))
  for (const [color, bySlot] of seriesOf(pen)) {
    const runs = runsOf(pen, (slot) => bySlot.get(slot)?.figures.map(numberOf))
    const strength = pen.strength({ color })
    for (const run of runs)
      for (const index of quantiles.keys()) {
        // Bands grow paler away from the middle.
        const away = index > main ? index - main - 1 : main - index
        const opacity = (strength * 0.38 * 0.58 ** away) / Math.sqrt(colors.length)
        if (index > 0) fill(pen, run, [index - 1, index], { fill: colors[color], opacity })
        const ink =
          index === main
            ? { lineWidth: 2, opacity: strength }
            : { lineWidth: 0.75, opacity: (0.6 * strength) / Math.sqrt(colors.length) }
        stroke(pen, trace(pen, run, index), { stroke: colors[color], ...ink })
      }
    if (!data.color && !data.facet && runs.length > 0) labelBands(pen, runs.at(-1)!.at(-1)!, quantiles)
  }
}
