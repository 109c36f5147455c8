import type { Span, Tick } from '../plot.ts'
import {
  type Box,
  columnsFor,
  FONT,
  LABEL_GAP,
  type Panel,
  panelsIn,
  textWidth,
  TITLE_PIXELS,
  widestLabel,
} from './layout.ts'
import type { Scene } from './scene.ts'
import type { SlotRuler } from './slot-ruler.ts'
import type { Ruler } from './value-ruler.ts'

export interface FrameAxis {
  title: string
  ticks: Tick[]
  /** ECharts chooses the ticks between these times. */
  times?: Span
  /** Labels are cut at this many pixels. */
  reach: number
  /** Labels that are too long for their places go on two lines, or else on a slant, or upright. */
  fit?: 'wrapped' | 'slanted' | 'upright'
  fontSize: number
  ruled: boolean
}

/** A scene at a size. */
export interface Frame {
  scene: Scene
  box: Box
  /** Holds all the panels. */
  area: Box
  panels: Panel[]
  bottom: FrameAxis
  side: FrameAxis
  /** Bars and boxes lie down, so that their long names can be read. */
  flipped: boolean
}

const LINE_PIXELS = FONT.size + 1
const SIDE_TICK_PIXELS = 38
const BOTTOM_TICK_PIXELS = 64
const MAX_SIDE_SHARE = 0.28
const SLANTED_PIXELS = 84
const WRAPPED_PIXELS = 56
/** Names shrink this far before any is left off. */
const LEAST_FONT_PIXELS = 9
/** Such as `0.9999` at the end of its band. */
const BAND_LABEL_PIXELS = 46

const everyNth = (ticks: Tick[], room: number): Tick[] =>
  ticks.filter((_, index) => index % Math.ceil(ticks.length / Math.max(room, 1)) === 0)

function stackedNames(all: Tick[], pixels: number): Pick<FrameAxis, 'ticks' | 'fontSize'> {
  const ticks = everyNth(all, pixels / LEAST_FONT_PIXELS)
  return { ticks, fontSize: Math.min(FONT.size, Math.floor(pixels / ticks.length)) }
}

const isSlots = (ruler: Ruler): ruler is SlotRuler => 'spans' in ruler

function sideAxis(ruler: Ruler, title: string, height: number, reach: number, reversed: boolean): FrameAxis {
  const all = ruler
    .ticks(height / SIDE_TICK_PIXELS)
    .map(({ at, label }) => ({ at: reversed ? 1 - at : at, label }))
  const { named, times } = isSlots(ruler) ? ruler : { named: false, times: undefined }
  const { ticks, fontSize } = named ? stackedNames(all, height) : { ticks: all, fontSize: FONT.size }
  return {
    title,
    ticks,
    times,
    ruled: !named,
    fontSize,
    reach: times ? BOTTOM_TICK_PIXELS : Math.min(Math.ceil(widestLabel(ticks)) + 4, reach),
  }
}

function bottomAxis(ruler: Ruler, title: string, width: number, inOrder: boolean): FrameAxis {
  const first = ruler.ticks(width / BOTTOM_TICK_PIXELS)
  const needed = widestLabel(first) + 8
  const axis = { title, ticks: first, reach: SLANTED_PIXELS * 2, ruled: !isSlots(ruler), fontSize: FONT.size }
  if (!isSlots(ruler) || !ruler.named) {
    const ticks = ruler.ticks(width / Math.max(needed + 12, BOTTOM_TICK_PIXELS))
    return { ...axis, ticks, times: isSlots(ruler) ? ruler.times : undefined }
  }
  // Values in order can be told from their neighbours', but each category needs its name.
  if (inOrder || needed * first.length <= width)
    return { ...axis, reach: width, ticks: everyNth(first, width / needed) }
  const room = width / first.length
  const words = first.flatMap(({ label }) => label.split(' '))
  if (room >= WRAPPED_PIXELS && needed < 1.7 * room && words.every((word) => textWidth(word) < room - 6))
    return { ...axis, fit: 'wrapped', reach: room - 6 }
  const reach = Math.min(Math.ceil(needed), SLANTED_PIXELS)
  if (room >= 1.2 * LINE_PIXELS) return { ...axis, fit: 'slanted', reach }
  return { ...axis, ...stackedNames(first, width), fit: 'upright', reach }
}

export function frameOf(scene: Scene, box: Box): Frame {
  const { spec, data, x, titles } = scene
  const count = data.facet?.slots.length ?? 1
  const columns = columnsFor(count, box)
  const panelsWith = (area: Box): Panel[] => panelsIn(area, count, columns, Boolean(data.facet))
  const inset = (left: number, right: number, bottom: number): Box => ({
    left: box.left + left,
    top: box.top + 8,
    width: box.width - left - right,
    height: box.height - 8 - bottom,
  })
  const [rough] = panelsWith(inset(60, 12, 40))
  const inOrder = data.x?.kind !== 'categories'
  const flipped =
    (spec.kind === 'bar' || spec.kind === 'box') &&
    bottomAxis(x, '', rough.width, inOrder).fit !== undefined &&
    rough.height / x.shown.length >= LINE_PIXELS
  const upright = scene.y ?? scene.heights!
  const side = sideAxis(
    flipped ? x : upright,
    flipped ? titles.x : titles.y,
    rough.height,
    MAX_SIDE_SHARE * box.width,
    flipped,
  )
  const left = TITLE_PIXELS + side.reach + LABEL_GAP
  const bottomWithin = (right: number): FrameAxis =>
    bottomAxis(
      flipped ? upright : x,
      flipped ? titles.y : titles.x,
      panelsWith(inset(left, right, 0))[0].width,
      inOrder,
    )
  const overhang = Math.max(
    ...bottomWithin(12).ticks.map(({ at, label }) => (at > 0.97 ? textWidth(label) / 2 : 0)),
    x.times ? 22 : 12,
  )
  const right =
    spec.kind === 'bands' && !data.color && !data.facet ? BAND_LABEL_PIXELS : Math.min(overhang, 28)
  const bottom = bottomWithin(right)
  const depths = { wrapped: 2 * LINE_PIXELS, slanted: 0.72 * bottom.reach + 2, upright: bottom.reach - 6 }
  const labels = LABEL_GAP + (bottom.fit ? depths[bottom.fit] : LINE_PIXELS)
  const area = inset(left, right, labels + (bottom.title ? TITLE_PIXELS : 4))
  return { scene, box, area, panels: panelsWith(area), side, bottom, flipped }
}

/** The pixel of a place `along` the slots and `up` the heights, both from 0 to 1. */
export function pixelOf(
  { flipped }: Frame,
  { left, top, width, height }: Panel,
  along: number,
  up: number,
): [number, number] {
  return flipped ? [left + up * width, top + along * height] : [left + along * width, top + (1 - up) * height]
}

export function placeAt(
  { flipped }: Frame,
  panel: Panel,
  [x, y]: [number, number],
): [along: number, up: number] {
  const [across, down] = [(x - panel.left) / panel.width, (y - panel.top) / panel.height]
  return flipped ? [down, across] : [across, 1 - down]
}

export function boxOf(frame: Frame, panel: Panel, along: Span, up: Span): Box {
  const [[x0, y0], [x1, y1]] = [0, 1].map((end) => pixelOf(frame, panel, along[end], up[end]))
  return {
    left: Math.min(x0, x1),
    top: Math.min(y0, y1),
    width: Math.abs(x1 - x0),
    height: Math.abs(y1 - y0),
  }
}
