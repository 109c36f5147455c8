import { isOther } from '../../../contract/chart-brush.ts'
import { isAdditive, measureOf } from '../../../contract/chart-choice.ts'
import {
  type ChartData,
  type ChartMark,
  type ChartSpec,
  DEFAULT_QUANTILES,
} from '../../../contract/charts.ts'
import { counted } from '../../ui/format.ts'
import type { Span } from '../plot.ts'
import { figureText } from './numbers.ts'
import { heightRuler, linearRuler, roundUp, type Ruler } from './value-ruler.ts'

/** The axis that marks rise along. */
export interface Heights extends Ruler {
  log: boolean
  stack: NonNullable<ChartSpec['stack']>
  /** Where each mark of a bar, line or area starts and ends. */
  extents: Map<ChartMark, Span>
  /** What the marks in the facet of Other are divided by. */
  otherShrunk?: number
  notes: string[]
}

/** A bar of Other may be this many times as long as the next, before it is cut short. */
const OTHER_REACH = 1.5
/** Extremes are shown where that stretches the axis of the whiskers no more than this. */
const EXTREMES_REACH = 2.5
/** Bands are drawn on a log scale where the lowest would get less of the axis than this. */
const THIN_BAND = 1 / 6

export const numberOf = (text: string | null): number => (text === null ? NaN : Number(text))
/** A mark's one figure. NaN if it has none. */
export const sizeOf = ({ figures, rows }: ChartMark): number =>
  figures.length > 0 ? numberOf(figures[0]) : rows

export const extentOf = (values: number[]): Span =>
  values.reduce<Span>(
    ([low, high], value) => [Math.min(low, value), Math.max(high, value)],
    [Infinity, -Infinity],
  )

const figuresAt = (marks: ChartMark[], places?: number[]): number[] =>
  marks
    .flatMap(({ figures }) => (places?.map((place) => figures[place]) ?? figures).map(numberOf))
    .filter(Number.isFinite)

function spanOf(values: number[]): number {
  const [low, high] = extentOf(values)
  return high - low
}

function boxHeights(
  { scale }: ChartSpec,
  marks: ChartMark[],
): Pick<Heights, 'log' | 'notes'> & { values: number[] } {
  const [whiskers, extremes] = [figuresAt(marks, [1, 5]), figuresAt(marks, [0, 6])]
  const log = scale === 'log'
  if (log || !(spanOf(extremes) > EXTREMES_REACH * spanOf(whiskers)))
    return { log, values: extremes, notes: [] }
  const beyond = figuresAt(marks, [7]).reduce((sum, count) => sum + count, 0)
  const [min, max] = extentOf(extremes).map((value) => figureText(String(value)))
  return {
    log,
    values: whiskers,
    notes: [`Not drawn: ${counted(beyond, 'value')} beyond the whiskers. The range is ${min} to ${max}.`],
  }
}

function bandHeights(
  { scale, quantiles = DEFAULT_QUANTILES }: ChartSpec,
  marks: ChartMark[],
): ReturnType<typeof boxHeights> {
  const values = figuresAt(marks)
  const body = [...quantiles.keys()].filter((index) => quantiles[index] >= 0.1 && quantiles[index] <= 0.9)
  const isHeavy = body.length > 1 && spanOf(figuresAt(marks, body)) < THIN_BAND * spanOf(values)
  return { log: scale ? scale === 'log' : isHeavy, values, notes: [] }
}

function stacked(marks: ChartMark[], stack: Heights['stack']): Heights['extents'] {
  const extents: Heights['extents'] = new Map()
  const sized = marks.filter((mark) => Number.isFinite(sizeOf(mark)))
  for (const pile of Map.groupBy(sized, ({ facet, x }) => `${facet} ${x}`).values()) {
    const whole = stack === 'share' ? pile.reduce((sum, mark) => sum + Math.abs(sizeOf(mark)), 0) || 1 : 1
    const reached = { up: 0, down: 0 }
    for (const mark of pile) {
      const [size, way] = [sizeOf(mark) / whole, sizeOf(mark) < 0 ? 'down' : 'up'] as const
      const start = stack === 'grouped' ? 0 : reached[way]
      extents.set(mark, [start, (reached[way] = start + size)])
    }
  }
  return extents
}

const reach = (values: number[]): number => extentOf(values.map(Math.abs))[1]

/** Scales down the facet of Other where it would flatten all the rest, and gives the divisor. */
function shrinkOther({ facet }: ChartData, extents: Heights['extents']): number {
  const { other = [], named = [] } = Object.groupBy(extents.keys(), (mark) =>
    facet && isOther(facet.slots[mark.facet]) ? 'other' : 'named',
  )
  const [long, short] = [other, named].map((marks) => reach(marks.map((mark) => extents.get(mark)![1])))
  if (!(short > 0 && long > OTHER_REACH * short)) return 1
  const divisor = roundUp(long / short)
  for (const mark of other) extents.set(mark, extents.get(mark)!.map((end) => end / divisor) as Span)
  return divisor
}

/** Where there are no rows a count is 0, while a sum or a mean has no value. */
export const isCount = (spec: ChartSpec): boolean => (measureOf(spec)?.of ?? 'count') === 'count'

function hasEmptySlot({ x }: ChartData, marks: ChartMark[]): boolean {
  const series = Map.groupBy(marks, ({ facet, color }) => `${facet} ${color}`)
  return series.values().some(({ length }) => length < x!.slots.length)
}

export function heightsOf(spec: ChartSpec, data: ChartData, marks: ChartMark[]): Heights {
  const { kind } = spec
  if (kind === 'box' || kind === 'bands') {
    const { values, ...rest } = (kind === 'box' ? boxHeights : bandHeights)(spec, marks)
    return { ...heightRuler(values, rest.log, false), ...rest, stack: 'grouped', extents: new Map() }
  }
  // Means do not add up, and nor do lengths on a log scale.
  const canStack =
    data.color && kind !== 'line' && isAdditive(spec) && (spec.scale !== 'log' || spec.stack === 'share')
  const stack = canStack ? (spec.stack ?? 'stacked') : 'grouped'
  const extents = stacked(marks, stack)
  const log = spec.scale === 'log'
  const otherShrunk = isAdditive(spec) && !log ? shrinkOther(data, extents) : 1
  const ends = (keeps: (mark: ChartMark) => boolean): number[] =>
    [...extents].flatMap(([mark, [, end]]) => (keeps(mark) ? end : []))
  const all = ends(() => true)
  if (stack === 'share') {
    const ruler = linearRuler(
      all.some((end) => end < 0) ? -1 : 0,
      1,
      false,
      (share) => `${Math.round(100 * share)}%`,
    )
    return { ...ruler, log: false, stack, extents, notes: [] }
  }
  const named = ends(({ x }) => !isOther(data.x!.slots[x]))
  const cutsOther = kind === 'bar' && !log && reach(named) > 0 && reach(all) > OTHER_REACH * reach(named)
  const values = cutsOther
    ? [...named, ...all.map((end) => Math.sign(end) * Math.min(Math.abs(end), 1.1 * reach(named)))]
    : all
  const notes = [
    ...(cutsOther ? ['The bar of Other is cut short.'] : []),
    ...(otherShrunk > 1 ? [`The heights of Other are divided by ${otherShrunk}.`] : []),
  ]
  const fromZero = kind !== 'line' || (isCount(spec) && !log && hasEmptySlot(data, marks))
  return { ...heightRuler(values, log, fromZero), log, stack, extents, otherShrunk, notes }
}
