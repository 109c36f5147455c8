import { offsetsWithin } from '../columns/zones.ts'
import { stepwise } from './sql.ts'

const HOUR = 3_600_000
/** Wider than any site's life, and narrow enough that a stray date cannot make the search long. */
const [EARLIEST, LATEST] = [Date.UTC(1990, 0), Date.UTC(2100, 0)]
/** Whole weeks that end on Monday 5 January 1970, to keep the sum above 0. */
const FROM_A_MONDAY = 168 * HOUR * 110_000 - 96 * HOUR

/**
 * The hour of the week, from Monday 00:00 in a zone, of a `time` within `span`. The zone's offsets are spelled out in
 * the query, which is many times quicker than a calendar lookup for each row.
 */
export function hourOfWeek(time: string, timeZone: string, span: [number, number]): string {
  const [first, last] = span.map((end) => Math.floor(Math.min(LATEST, Math.max(EARLIEST, end)) / 1000))
  const zone = offsetsWithin(timeZone, first, last)
  const lastMoments = zone.changes.map((second) => second * 1000 - 1)
  const offsets = zone.offsets.map((seconds) => seconds * 1000)
  return `((${time} + ${FROM_A_MONDAY} + ${stepwise(time, lastMoments, offsets)}) // ${HOUR} % 168)`
}
