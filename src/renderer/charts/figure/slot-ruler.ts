import type { Dimension } from '../../../contract/charts.ts'
import { oneLine } from '../../ui/values.ts'
import type { Span } from '../plot.ts'
import { valueTickText } from './numbers.ts'
import { linearRuler, logRuler, type Ruler } from './value-ruler.ts'

/** Lays slots out along an axis. */
export interface SlotRuler extends Ruler {
  /** The slots within the zoom, in order. */
  shown: number[]
  /** By slot: the share of the axis that is its own. */
  spans: Map<number, Span>
  /** Where a line through the slot has its point. */
  centre(slot: number): number
  /** Each slot is named, and the axis has no scale. */
  named: boolean
  /** The ends of an axis of times, in seconds. */
  times?: Span
}

/** A few periods read better by their names than by a scale of their starts. */
const NAMED_PERIODS = 7
const NAMED_YEARS = 40

export const isScale = ({ kind }: Dimension): boolean => kind === 'numbers' || kind === 'times'

function sideBySide({ slots }: Dimension, shown: number[], reversed: boolean): SlotRuler {
  const place = (index: number): number => (reversed ? 1 - index / shown.length : index / shown.length)
  const spans = new Map(
    shown.map((slot, index): [number, Span] => [
      slot,
      reversed ? [place(index + 1), place(index)] : [place(index), place(index + 1)],
    ]),
  )
  const centre = (slot: number): number => (spans.get(slot)![0] + spans.get(slot)![1]) / 2
  const ticks = shown.map((slot) => ({ at: centre(slot), label: oneLine(slots[slot].label) }))
  return { shown, spans, centre, place, named: true, ticks: () => ticks }
}

function alongScale({ slots, log, kind }: Dimension, shown: number[]): SlotRuler {
  const own = shown.map((slot): Span => [...slots[slot].at!])
  const isTail = (index: number): boolean => own.length > 1 && Boolean(slots[shown.at(index)!].tail)
  const width = (index: number): number => own.at(index)![1] - own.at(index)![0]
  // A tail stands a little apart, since it is not to scale.
  if (isTail(0)) own[0] = [own[1][0] - 2 * width(1), own[1][0] - width(1)]
  if (isTail(-1)) own[own.length - 1] = [own.at(-2)![1] + width(-2), own.at(-2)![1] + 2 * width(-2)]
  const isPoints = width(0) === 0
  const [first, last] = [own[0][0], own.at(-1)![1]]
  const room = isPoints ? 0.015 * (last - first) || Math.abs(first) / 100 || 1 : 0
  const isWhole = shown.every((slot) => Number.isInteger(Number(slots[slot].range!.from)))
  const ruler =
    log && last > first
      ? logRuler(first, last, isPoints ? 0.015 : 0)
      : linearRuler(first - room, last + room, isWhole, valueTickText)
  const places = own.map((ends) => ends.map(ruler.place))
  const centres = new Map(shown.map((slot, index) => [slot, (places[index][0] + places[index][1]) / 2]))
  const between = (index: number): number =>
    index === 0 ? 0 : index === shown.length ? 1 : (places[index - 1][1] + places[index][0]) / 2
  const spans = new Map(
    shown.map((slot, index) => [
      slot,
      (isPoints ? [between(index), between(index + 1)] : places[index]) as Span,
    ]),
  )
  const centre = (slot: number): number => centres.get(slot)!
  const tails = [0, -1].filter(isTail).map((index) => {
    const { from, to } = slots[shown.at(index)!].range!
    return { at: centre(shown.at(index)!), label: index === 0 ? `<${to}` : `≥${from}` }
  })
  return {
    ...ruler,
    shown,
    spans,
    centre,
    named: false,
    times: kind === 'times' ? [first, last] : undefined,
    ticks: (count) => [
      ...tails,
      ...ruler.ticks(count).filter(({ at }) => tails.every((tail) => Math.abs(tail.at - at) > 0.6 / count)),
    ],
  }
}

/** Categories that go down the side are `reversed`, so that they read from the top. */
export function slotRuler(
  dimension: Dimension,
  kept: boolean[] | undefined,
  reversed: boolean,
  hasPoints: boolean,
): SlotRuler {
  const shown = [...dimension.slots.keys()].filter((slot) => kept?.[slot] ?? true)
  const isFew =
    dimension.kind === 'times' &&
    !hasPoints &&
    shown.length <= (dimension.period === 'year' ? NAMED_YEARS : NAMED_PERIODS)
  return isScale(dimension) && !isFew && shown.length > (hasPoints ? 0 : 1)
    ? alongScale(dimension, shown)
    : sideBySide(dimension, shown, reversed)
}

/** The slot that is nearest to a place. */
export function slotAt({ shown, spans }: SlotRuler, place: number): number {
  const distance = (slot: number): number =>
    Math.max(spans.get(slot)![0] - place, place - spans.get(slot)![1])
  return shown.reduce((best, slot) => (distance(slot) < distance(best) ? slot : best))
}
