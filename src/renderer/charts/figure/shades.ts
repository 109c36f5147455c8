import { isOther } from '../../../contract/chart-brush.ts'
import { measureTitle } from '../../../contract/chart-text.ts'
import { CHANNELS, type ChartData, type ChartSpec, type Dimension } from '../../../contract/charts.ts'
import { SERIES_COLORS } from '../plot.ts'
import { extentOf } from './heights.ts'
import { briefText } from './numbers.ts'
import { logRuler } from './value-ruler.ts'

const MAIN_COLOR = SERIES_COLORS[0]
const WARM_COLOR = SERIES_COLORS[1]
export const OTHER_COLOR = 'var(--series-other)'
/** The palest shade still stands out from an empty cell. */
const PALEST = { heat: 0.07, density: 0.3 }
/** Cells of one shade are drawn as one shape. */
const LEVELS = 40
const RAMP_STOPS = 24

interface Shade {
  color: string
  opacity: number
}

export interface Shades {
  of(value: number): Shade
  title: string
  /** For the legend: evenly spaced shades, and the values at both ends. */
  ramp: Shade[]
  ends: string[]
}

/** Many ordered values go from violet through teal to amber, at a lightness that suits both themes. */
function alongRamp(share: number): string {
  const stops = [
    [124, 92, 214],
    [58, 122, 214],
    [24, 160, 170],
    [104, 176, 76],
    [226, 164, 44],
    [222, 96, 72],
  ]
  const place = share * (stops.length - 1)
  const [from, to] = [stops[Math.floor(place)], stops[Math.ceil(place)]]
  return `rgb(${from.map((part, index) => Math.round(part + (to[index] - part) * (place % 1))).join(',')})`
}

/** A colour for each slot. Grey is for Other, or else for missing values. */
export function colorsOf(dimension?: Dimension): string[] {
  if (!dimension) return [MAIN_COLOR]
  const { slots, kind } = dimension
  const plain = slots.find(isOther) ?? slots.find(({ value }) => value === null)
  const rest = slots.filter((slot) => slot !== plain)
  return slots.map((slot) => {
    if (slot === plain) return OTHER_COLOR
    const index = rest.indexOf(slot)
    return kind === 'ordered' && rest.length > 4 ? alongRamp(index / (rest.length - 1)) : SERIES_COLORS[index]
  })
}

/** Whether a mark is of Other in any channel. Its sum would put all the rest in the shade. */
export const isOfOther = (data: ChartData, mark: ChartData['marks'][number]): boolean =>
  CHANNELS.some(
    (channel) => channel !== 'color' && data[channel] && isOther(data[channel].slots[mark[channel]]),
  )

export function shadesOf(spec: ChartSpec, values: number[], hasColors: boolean): Shades {
  const isDensity = spec.kind === 'scatter'
  const [least, most] = values.length > 0 ? extentOf(values) : [0, 0]
  const log = (spec.scale ? spec.scale === 'log' : isDensity) && most > least
  const diverges = least < 0 && most > 0 && !hasColors && !log
  const reach = Math.max(-least, most)
  const ruler = log ? logRuler(least, most) : undefined
  const palest = PALEST[isDensity ? 'density' : 'heat']
  function shade(share: number, color: string): Shade {
    const level = Math.round(LEVELS * Math.min(Math.max(share, 0), 1)) / LEVELS
    return { color, opacity: Number((palest + (1 - palest) * level).toFixed(3)) }
  }
  const color = hasColors ? 'var(--muted)' : MAIN_COLOR
  const of = (value: number): Shade =>
    diverges
      ? shade(Math.abs(value) / reach, value > 0 ? WARM_COLOR : MAIN_COLOR)
      : shade(ruler?.place(value) ?? (most > least ? (value - least) / (most - least) : 0.6), color)
  const ramp = Array.from({ length: RAMP_STOPS }, (_, index) => index / (RAMP_STOPS - 1)).map((share) =>
    log ? shade(share, color) : of(least + share * (most - least)),
  )
  return {
    of,
    ramp,
    ends: [least, most].map(briefText),
    title: `${measureTitle(spec)}${log ? ' (log scale)' : ''}`,
  }
}
