import { SluiceError } from '../../contract/errors.ts'
import { stepwise } from './sql.ts'

const HOUR = 3_600_000
/** No zone has changed its offset and back again within this time. */
const PROBE_STEP = 6 * 24 * HOUR
/** Wider than any site's life, and narrow enough that a stray date cannot make the search long. */
const [EARLIEST, LATEST] = [Date.UTC(1990, 0), Date.UTC(2100, 0)]
/** Whole weeks that end on Monday 5 January 1970, to keep the sum above 0. */
const FROM_A_MONDAY = 168 * HOUR * 110_000 - 96 * HOUR

function offsetReader(timeZone: string): (time: number) => number {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
    return (time) => {
      const [, sign, hours = 0, minutes = 0] = /GMT(?:([+-])(\d+):(\d+))?/.exec(format.format(time))!
      return (sign === '-' ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes))
    }
  } catch {
    throw new SluiceError('usage', `“${timeZone}” is not a time zone.`, {
      advice: 'Name it like Europe/Paris or UTC.',
    })
  }
}

/**
 * The hour of the week, from Monday 00:00 in a zone, of a `time` within `span`. The zone's offsets are spelled out in
 * the query, which is many times quicker than a calendar lookup for each row.
 */
export function hourOfWeek(time: string, timeZone: string, span: [number, number]): string {
  const offsetAt = offsetReader(timeZone)
  const [first, last] = span.map((end) => Math.min(LATEST, Math.max(EARLIEST, end)))
  const [lastMoments, offsets] = [[] as number[], [offsetAt(first)]]
  for (let from = first; timeZone !== 'UTC' && from < last; from += PROBE_STEP) {
    let [before, after] = [from, from + PROBE_STEP]
    if (offsetAt(after) === offsets.at(-1)) continue
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2)
      if (offsetAt(middle) === offsets.at(-1)) before = middle
      else after = middle
    }
    lastMoments.push(before)
    offsets.push(offsetAt(after))
  }
  return `((${time} + ${FROM_A_MONDAY} + ${stepwise(time, lastMoments, offsets)}) // ${HOUR} % 168)`
}
