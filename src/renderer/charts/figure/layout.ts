import type { Tick } from '../plot.ts'

export interface Box {
  left: number
  top: number
  width: number
  height: number
}

export interface Panel extends Box {
  facet: number
  /** Only the panels along these edges label their axes. */
  isLeftmost: boolean
  isLowest: boolean
}

export const FONT = { family: 'Inter Variable, Helvetica, Arial, sans-serif', size: 11 }
export const TITLE_PIXELS = 20
export const LABEL_GAP = 7
const PANEL_GAP = 18
/** Panels are best about this many times as wide as high. */
const ASPECT = 1.7

let ruler: CanvasRenderingContext2D | undefined

export function textWidth(text: string): number {
  ruler ??= Object.assign(document.createElement('canvas').getContext('2d')!, {
    font: `${FONT.size}px ${FONT.family}`,
  })
  return ruler.measureText(text).width
}

export const widestLabel = (ticks: Tick[]): number =>
  Math.max(0, ...ticks.map(({ label }) => textWidth(label)))

/** How many panels go side by side. */
export function columnsFor(count: number, { width, height }: Box): number {
  const sizeWith = (columns: number): number =>
    Math.min(width / columns / ASPECT, height / Math.ceil(count / columns) - TITLE_PIXELS)
  const choices = Array.from({ length: count }, (_, index) => index + 1)
  return choices.reduce((best, columns) => (sizeWith(columns) > sizeWith(best) ? columns : best), 1)
}

/** `headed` panels leave room above for their names. */
export function panelsIn(area: Box, count: number, columns: number, headed: boolean): Panel[] {
  const heading = headed ? TITLE_PIXELS : 0
  const rows = Math.ceil(count / columns)
  // The panel above an empty place labels its axis, in the gap.
  const rowGap = 8
  const width = (area.width + PANEL_GAP) / columns
  const height = (area.height + rowGap) / rows
  return Array.from({ length: count }, (_, facet) => ({
    facet,
    left: Math.round(area.left + (facet % columns) * width),
    top: Math.round(area.top + Math.floor(facet / columns) * height + heading),
    width: Math.max(Math.floor(width - PANEL_GAP), 1),
    height: Math.max(Math.floor(height - rowGap - heading), 1),
    isLeftmost: facet % columns === 0,
    isLowest: facet + columns >= count,
  }))
}
