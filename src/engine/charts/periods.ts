import type { TimeUnit } from '../../contract/charts.ts'
import { counted } from '../text/words.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'

/** A length of time on the calendar. Times are seconds since 1970, in UTC. */
export interface Period {
  unit: TimeUnit
  count: number
}

/** `Date` reaches a little further than this. */
export const CALENDAR_SECONDS = 7e12
/** 1 January 1970 was a Thursday, and weeks start on Monday. */
const FIRST_MONDAY = 4 * SECONDS_PER_DAY
const MONTH_SECONDS = 30.436875 * SECONDS_PER_DAY
const MONTHS: Partial<Record<TimeUnit, number>> = { month: 1, quarter: 3, year: 12 }
const SECONDS: Partial<Record<TimeUnit, number>> = {
  second: 1,
  minute: 60,
  hour: 3600,
  day: SECONDS_PER_DAY,
  week: 7 * SECONDS_PER_DAY,
}
const COUNTS: Record<TimeUnit, number[]> = {
  second: [1, 5, 15, 30],
  minute: [1, 5, 15, 30],
  hour: [1, 3, 6, 12],
  day: [1],
  week: [1],
  month: [1],
  quarter: [1],
  year: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000],
}

/** Rising. Up to a day, each is a multiple of all before it. */
export const PERIODS: Period[] = Object.entries(COUNTS).flatMap(([unit, counts]) =>
  counts.map((count) => ({ unit: unit as TimeUnit, count })),
)

/** Of months and years, the mean. */
export const secondsIn = ({ unit, count }: Period): number =>
  count * (SECONDS[unit] ?? MONTHS[unit]! * MONTH_SECONDS)

export const periodOver = (seconds: number): Period =>
  PERIODS.find((period) => secondsIn(period) >= seconds) ?? PERIODS.at(-1)!

export const periodName = ({ unit, count }: Period): string => (count === 1 ? unit : counted(count, unit))

const originOf = ({ unit }: Period): number => (unit === 'week' ? FIRST_MONDAY : 0)

/** Counts the periods up to the one that holds a time. */
export function periodAt(time: number, period: Period): number {
  const months = MONTHS[period.unit]
  if (!months) return Math.floor((time - originOf(period)) / secondsIn(period))
  const date = new Date(time * 1000)
  return Math.floor((date.getUTCFullYear() * 12 + date.getUTCMonth()) / (months * period.count))
}

export function periodStart(index: number, period: Period): number {
  const months = MONTHS[period.unit]
  if (!months) return index * secondsIn(period) + originOf(period)
  return new Date(0).setUTCFullYear(0, index * months * period.count) / 1000
}

/** A period by its start, with no more digits than tell it from the others. */
export function periodLabel(start: number, { unit, count }: Period): string {
  const date = new Date(start * 1000)
  const [day, clock] = date.toISOString().split('T')
  const year = date.getUTCFullYear()
  const labels: Record<TimeUnit, string> = {
    year: count === 1 ? `${year}` : `${year} to ${year + count - 1}`,
    quarter: `${year} Q${date.getUTCMonth() / 3 + 1}`,
    month: day.slice(0, -3),
    week: `Week of ${day}`,
    day,
    hour: `${day} ${clock.slice(0, 5)}`,
    minute: `${day} ${clock.slice(0, 5)}`,
    second: `${day} ${clock.slice(0, 8)}`,
  }
  return labels[unit]
}
