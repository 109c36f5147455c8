import { isAdditive } from '../../../contract/chart-choice.ts'
import type { ChartMark } from '../../../contract/charts.ts'
import { boxOf, type Frame, pixelOf } from './frame.ts'
import { sizeOf } from './heights.ts'
import { type Box, type Panel, textWidth } from './layout.ts'
import { briefText } from './numbers.ts'
import type { Pen } from './pen.ts'
import { placeKey, rowsIn } from './scene.ts'
import { isOfOther, OTHER_COLOR } from './shades.ts'
import type { Pixel } from './sketch.ts'

/** Cells of this size stand apart, and those of that size hold their figure. */
const APART_PIXELS = 8
const LABEL_PIXELS = { width: 28, height: 15 }
const POINT_LAYERS = 16

function cellOf({ frame, panel }: Pen, mark: ChartMark): Box {
  return boxOf(frame, panel, frame.scene.x.spans.get(mark.x)!, frame.scene.y!.spans.get(mark.y)!)
}

/** With colours, a cell has a strip for each. */
export function drawHeat(pen: Pen): void {
  const { shades, colors, data, spec } = pen.frame.scene
  const labels: Parameters<Pen['sketch']['text']>[] = []
  let allFit = true
  for (const mark of pen.marks) {
    const cell = cellOf(pen, mark)
    const gap = Math.min(cell.width, cell.height) > APART_PIXELS ? 1 : 0
    const width = (cell.width - gap) / colors.length
    const box = {
      left: cell.left + gap + mark.color * width,
      top: cell.top,
      width,
      height: cell.height - gap,
    }
    const size = sizeOf(mark)
    const shade = Number.isFinite(size) ? shades!.of(size) : { color: 'var(--faint)', opacity: 0.12 }
    const isPlain = isAdditive(spec) && isOfOther(data, mark)
    const fill = data.color ? colors[mark.color] : isPlain ? OTHER_COLOR : shade.color
    const opacity = shade.opacity * pen.strength(mark)
    pen.sketch.box(box, { fill, opacity })
    const text = Number.isFinite(size) ? briefText(size) : ''
    allFit &&= width > LABEL_PIXELS.width && box.height > LABEL_PIXELS.height && textWidth(text) + 4 < width
    const lettering = {
      align: 'center',
      fill: opacity > 0.7 && fill !== OTHER_COLOR ? 'var(--on-accent)' : 'var(--text)',
    } as const
    if (allFit && pen.strength(mark) === 1)
      labels.push([text, [box.left + width / 2, box.top + box.height / 2], lettering])
  }
  if (allFit) for (const label of labels) pen.sketch.text(...label)
}

export function drawDensity(pen: Pen): void {
  const { shades, colors } = pen.frame.scene
  for (const pile of Map.groupBy(pen.marks, placeKey).values()) {
    // A colour that is picked in the legend shows wherever it has rows, and Other only where it is alone.
    const weight = ({ color, rows }: ChartMark): number =>
      pen.strength({ color }) < 1 ? 0 : colors[color] === OTHER_COLOR ? 0.5 : rows
    const main = pile.reduce((best, mark) => (weight(mark) > weight(best) ? mark : best))
    const opacity = shades!.of(rowsIn(pile)).opacity * pen.strength(main)
    pen.sketch.box(cellOf(pen, main), { fill: colors[main.color], opacity })
  }
}

export function pointOf(frame: Frame, panel: Panel, { point, ...slots }: ChartMark): Pixel {
  const [along, up] = (['x', 'y'] as const).map((channel, index) => {
    const ruler = frame.scene[channel]!
    const [start, end] = ruler.spans.get(slots[channel])!
    // Dates and integers lie in the middle of their slots, which are no narrower than they are.
    const { range } = frame.scene.data[channel]!.slots[slots[channel]]
    return ruler.named || range?.from === range?.to ? (start + end) / 2 : ruler.place(point![index])
  })
  return pixelOf(frame, panel, along, up)
}

export function drawPoints(pen: Pen): void {
  const { frame, panel, marks } = pen
  const isCrowded = marks.length > (panel.width * panel.height) / 600
  // Colours take turns, so that none lies on top of all the rest, and Other lies below.
  const layers = Map.groupBy(
    marks,
    ({ color }, index) =>
      (index % POINT_LAYERS) - (frame.scene.colors[color] === OTHER_COLOR ? POINT_LAYERS : 0),
  )
  for (const [layer, own] of [...layers].sort(([one], [other]) => one - other))
    for (const mark of own) {
      const opacity = (1 - (isCrowded ? 0.55 : 0.3) ** Math.min(mark.rows, 4)) * pen.strength(mark)
      const ink = { fill: frame.scene.colors[mark.color], opacity: Number(opacity.toFixed(2)) }
      pen.sketch.dot(pointOf(frame, panel, mark), isCrowded ? 2.25 : 3.25, ink, layer)
    }
}
