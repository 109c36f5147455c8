import type { Tick } from '../plot.ts'
import { tickText } from './numbers.ts'

/** Places are shares of an axis, from 0 to 1. */
export interface Ruler {
  place(value: number): number
  /** As many as suit an axis that has room for `count` labels. */
  ticks(count: number): Tick[]
}

/** The share of an axis that is left free beyond its values. */
const MARGIN = 0.04

/** To 1, 2 or 5 times a power of ten. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value))
  return power * ([1, 2, 5].find((digit) => digit * power >= value) ?? 10)
}

export function linearRuler(low: number, high: number, whole = false, format = tickText): Ruler {
  // Halved, since the span of two doubles can be more than a double holds.
  const place = (value: number): number => (value / 2 - low / 2) / (high / 2 - low / 2)
  return {
    place,
    ticks(count) {
      const step = Math.max(
        roundUp((0.8 * Math.min(high - low, Number.MAX_VALUE)) / Math.max(count, 2.5)),
        whole ? 1 : 0,
      )
      const first = Math.ceil(low / step - 1e-9)
      const size = Math.max(-low, high)
      return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => {
        const value = (first + index) * step
        return { at: place(value), label: format(value, size) }
      })
    },
  }
}

/** With values of zero or less, it is linear near zero and logarithmic on both sides, so that all can be shown. */
export function logRuler(low: number, high: number, margin = 0): Ruler {
  const size = Math.max(-low, high)
  const knee =
    low > 0 ? 0 : 10 ** Math.min(Math.round(Math.log10(size)) - 2, Math.max(1, Math.log10(size) - 6))
  const bend = (value: number): number =>
    knee
      ? Math.sign(value) * Math.log10(1 + Math.abs(value) / knee)
      : Math.log10(Math.max(value, Number.MIN_VALUE))
  const room = margin * (bend(high) - bend(low))
  const [start, end] = [low === 0 ? 0 : bend(low) - room, bend(high) + room]
  const place = (value: number): number => (bend(value) - start) / (end - start)
  return {
    place,
    ticks(count) {
      const first = Math.floor(Math.log10(knee || low))
      const powers = Array.from(
        { length: Math.ceil(Math.log10(size)) - first + 1 },
        (_, index) => first + index,
      )
      const multiples = (digits: number[]): number[] =>
        powers.flatMap((power) =>
          digits.flatMap((digit) => [1, -1].map((sign) => Number(`${sign * digit}e${power}`))),
        )
      const choices = [[1, 2, 3, 4, 5, 6, 7, 8, 9], [1, 2, 5], [1, 3], [1]].map((digits) =>
        [0, ...multiples(digits)]
          .filter((value) => (knee || value > 0) && place(value) > -1e-9 && place(value) < 1 + 1e-9)
          .map((value) => ({ at: place(value), label: tickText(value) }))
          .sort((one, other) => one.at - other.at),
      )
      const isRoomy = (ticks: Tick[]): boolean =>
        ticks.every(({ at }, index) => index === 0 || at - ticks[index - 1].at > 0.45 / count)
      const every = Math.ceil(choices.at(-1)!.length / (2 * count))
      return choices.find(isRoomy) ?? choices.at(-1)!.filter((_, index) => index % every === 0)
    },
  }
}

/** An axis for these heights. Bars and areas are measured `fromZero`. */
export function heightRuler(values: number[], log: boolean, fromZero: boolean): Ruler {
  let low = values.reduce((least, value) => Math.min(least, value), Infinity)
  let high = values.reduce((most, value) => Math.max(most, value), -Infinity)
  if (log && high > low) return logRuler(fromZero && low > 0 ? low / 2 : low, high, MARGIN)
  // A line starts at zero too where that costs little.
  if (fromZero || values.length === 0 || (low > 0 && low < high / 2))
    [low, high] = [Math.min(low, 0), Math.max(high, 0)]
  const room = MARGIN * high - MARGIN * low || Math.abs(high) / 10 || 1
  return linearRuler(
    low === 0 ? 0 : low - room,
    high === 0 && low < 0 ? 0 : high + room,
    values.every(Number.isInteger) && high - low >= 1,
  )
}
