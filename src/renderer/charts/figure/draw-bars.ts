import { isOther } from '../../../contract/chart-brush.ts'
import type { ChartMark } from '../../../contract/charts.ts'
import type { Span } from '../plot.ts'
import { boxOf, pixelOf } from './frame.ts'
import { numberOf } from './heights.ts'
import type { Pen } from './pen.ts'
import { OTHER_COLOR } from './shades.ts'

const WIDEST_PIXELS = { bar: 72, box: 44 }

const clamped = (place: number): number => Math.min(Math.max(place, 0), 1)
const lengthOf = ({ frame, panel }: Pen): number => (frame.flipped ? panel.height : panel.width)

/** A mark's own part of its slot: within a margin, and beside the other colours unless they are stacked. */
function laneOf(pen: Pen, mark: ChartMark, widest: number): Span {
  const { x, heights, colors, spec } = pen.frame.scene
  const [start, end] = x.spans.get(mark.x)!
  const pixel = 1 / lengthOf(pen)
  const isApart = heights!.stack === 'grouped' && spec.kind !== 'histogram' && spec.color !== spec.x?.column
  const lanes = isApart ? colors.length : 1
  const hairline = end - start > 4 * pixel ? pixel : 0
  const isSpaced = x.named || spec.kind === 'box' || lanes > 1
  const width = isSpaced ? Math.min(0.76 * (end - start), lanes * widest * pixel) : end - start - hairline
  const from = (start + end - width) / 2 + (isApart ? (mark.color * width) / lanes : 0)
  const gap = lanes > 1 && width / lanes > 5 * pixel ? pixel * (spec.kind === 'box' ? 1.5 : 0.5) : 0
  return [from + gap, from + width / lanes - gap]
}

export function drawBars(pen: Pen): void {
  const { frame, panel, sketch } = pen
  const { heights, colors, data, spec } = frame.scene
  const overlaps = spec.kind === 'histogram' && heights!.stack === 'grouped' && colors.length > 1
  const cut: Span[] = []
  for (const mark of pen.marks) {
    const ends = heights!.extents.get(mark)?.map(heights!.place)
    if (!ends || ends.every((end) => end > 1) || ends.every((end) => end < 0)) continue
    const slot = data.x!.slots[mark.x]
    const lane = laneOf(pen, mark, WIDEST_PIXELS.bar)
    const box = boxOf(frame, panel, lane, ends.map(clamped) as Span)
    // The least count still shows, above the axis.
    if (box.height < 1 && !frame.flipped) box.top = Math.min(box.top, panel.top + panel.height - 1)
    const fill = data.color ? colors[mark.color] : isOther(slot) || slot.tail ? OTHER_COLOR : 'var(--bar)'
    sketch.box(box, { fill, opacity: pen.strength(mark) * (overlaps ? 0.45 : 1) })
    if (ends[1] > 1.001) cut.push(lane)
  }
  for (const [start, end] of cut)
    sketch.line([pixelOf(frame, panel, start - 0.002, 0.94), pixelOf(frame, panel, end + 0.002, 0.955)], {
      stroke: 'var(--surface)',
      lineWidth: 3,
    })
}

export function drawBoxes(pen: Pen): void {
  const { frame, panel, sketch } = pen
  const { heights, colors } = frame.scene
  for (const mark of pen.marks) {
    const [min, low, lower, median, upper, high, max] = mark.figures.map((text) =>
      heights!.place(numberOf(text)),
    )
    if (Number.isNaN(median)) continue
    const [start, end] = laneOf(pen, mark, WIDEST_PIXELS.box)
    const [middle, cap] = [(start + end) / 2, (end - start) / 5]
    const [color, opacity] = [colors[mark.color], pen.strength(mark)]
    // Through the middle of pixels, so that thin lines are sharp.
    const stroke = (lineWidth: number, ...places: Span[]): void =>
      sketch.line(
        places.map(
          (place) =>
            pixelOf(frame, panel, ...place).map((at) => Math.round(at) + (lineWidth % 2) / 2) as Span,
        ),
        { stroke: color, opacity, lineWidth },
      )
    sketch.box(boxOf(frame, panel, [start, end], [lower, upper]), { fill: color, opacity: 0.25 * opacity })
    stroke(1, [start, lower], [end, lower], [end, upper], [start, upper], [start, lower])
    stroke(2, [start, median], [end, median])
    for (const [hinge, whisker, extreme] of [
      [lower, low, min],
      [upper, high, max],
    ]) {
      stroke(1, [middle, hinge], [middle, whisker])
      stroke(1, [middle - cap, whisker], [middle + cap, whisker])
      if (extreme !== whisker && heights!.notes.length === 0)
        sketch.dot(pixelOf(frame, panel, middle, extreme), 2, { fill: color, opacity })
    }
  }
}
