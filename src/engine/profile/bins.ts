import { type ColumnType, isTemporal } from '../../contract/columns.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'
import { asKey, floorDivide, type Key, keyToSeconds, secondsToKey } from './scale.ts'

const MOST_BINS = 40
const HOUR = 3600
const CLOCK_STEPS = [
  1,
  5,
  15,
  60,
  300,
  900,
  HOUR,
  3 * HOUR,
  6 * HOUR,
  SECONDS_PER_DAY,
  2 * SECONDS_PER_DAY,
  7 * SECONDS_PER_DAY,
]
/** 1 January 1970 was a Thursday, and weeks start on Monday. */
const FIRST_MONDAY = 4 * SECONDS_PER_DAY
/** `Date` reaches a little further than this. */
const CALENDAR_SECONDS = 7e12

function roundStep(least: number): [digit: number, power: number] {
  const power = Math.floor(Math.log10(least))
  return [[1, 2, 5, 10].find((digit) => Number(`${digit}e${power}`) >= least) ?? 10, power]
}

/** The multiples of `step` from the one at or below `min` to the first above `max`. */
function multiples(min: bigint, max: bigint, step: bigint): bigint[] {
  const first = floorDivide(min, step)
  return Array.from(
    { length: Number(floorDivide(max, step) - first) + 2 },
    (_, index) => (first + BigInt(index)) * step,
  )
}

function wholeEdges(min: bigint, max: bigint): bigint[] {
  const [digit, power] = roundStep(Math.max(1, Number(max - min + 1n) / MOST_BINS))
  return multiples(min, max, BigInt(digit) * 10n ** BigInt(power))
}

function floatEdges(min: number, max: number): number[] {
  const [digit, power] = roundStep(max / MOST_BINS - min / MOST_BINS)
  const first = Math.floor(min / Number(`${digit}e${power}`))
  if (!(Math.abs(first) < 1e13)) return [min, max]
  // Spelled out, so that an edge is 0.3 and not 0.30000000000000004.
  const candidates = Array.from({ length: MOST_BINS + 5 }, (_, index) =>
    Number(`${(first - 1 + index) * digit}e${power}`),
  )
  const edges = candidates.slice(
    candidates.findLastIndex((edge) => edge <= min),
    candidates.findIndex((edge) => edge >= max) + 1,
  )
  return edges.length > 1 && edges.every(Number.isFinite) ? edges : [min, max]
}

function calendarEdges(min: number, max: number, shortest: number): number[] {
  const step = CLOCK_STEPS.find((seconds) => seconds >= shortest && (max - min) / seconds < MOST_BINS * 1.5)
  if (step) {
    const origin = step === CLOCK_STEPS.at(-1) ? FIRST_MONDAY : 0
    return multiples(BigInt(min - origin), BigInt(max - origin), BigInt(step)).map(
      (edge) => Number(edge) + origin,
    )
  }
  const [first, last] = [min, max]
    .map((seconds) => new Date(seconds * 1000))
    .map((date) => date.getUTCFullYear() * 12 + date.getUTCMonth())
  const [digit, power] = roundStep(Math.max(1, (last - first) / 12 / MOST_BINS))
  const months = [1, 3].find((count) => (last - first) / count < MOST_BINS * 1.5) ?? 12 * digit * 10 ** power
  return multiples(BigInt(first), BigInt(last), BigInt(months)).map(
    (month) => new Date(0).setUTCFullYear(0, Number(month)) / 1000,
  )
}

/** Round edges that take in both ends. Each bin includes its lower edge, and a float's last bin its upper edge too. */
export function binEdges(min: Key, max: Key, type: ColumnType): Key[] {
  if (type.kind === 'float') return floatEdges(Number(min), Number(max))
  if (isTemporal(type)) {
    const [from, to] = [keyToSeconds(min, type), keyToSeconds(max, type)]
    const shortest = type.kind === 'date' ? SECONDS_PER_DAY : 1
    if (Math.max(-from, to) < CALENDAR_SECONDS)
      return calendarEdges(from, to, shortest).map((seconds) => secondsToKey(seconds, type))
  }
  return wholeEdges(BigInt(min), BigInt(max)).map(asKey)
}
