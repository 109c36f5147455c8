import { SECONDS_PER_DAY } from '../../columns/times.ts'
import { type Offsets, offsetsWithin } from '../../columns/zones.ts'
import type { StripeStreams } from './stripe.ts'
import { unreadable } from './tail.ts'

/** How far the writer's clock was ahead of UTC at an instant. Both are in seconds. */
export type OffsetAt = (second: number) => number

/** Offsets are looked up for so long a time at once, since asking `Intl` is slow. */
const PERIOD = 48 * SECONDS_PER_DAY
const secondOf = (year: number, month = 0): number => Date.UTC(year, month) / 1000
/** No zone changed its offset before this. */
const FIRST_CHANGE = secondOf(1800)
/** Java knows no zone's history before this, and takes today's standard time. */
const FIRST_JAVA_CHANGE = secondOf(1900)
/** From here on the rules are the same each year, and so repeat with the calendar. */
const SETTLED = secondOf(2100)
const CYCLE = secondOf(2500) - SETTLED

const known = new Map<string, OffsetAt>()

function offsetsOf(zone: string): OffsetAt {
  const periods = new Map<number, Offsets>()
  return (second) => {
    const like = second < SETTLED ? Math.max(second, FIRST_CHANGE) : SETTLED + ((second - SETTLED) % CYCLE)
    const period = Math.floor(like / PERIOD) | 0
    let found = periods.get(period)
    if (!found) periods.set(period, (found = offsetsWithin(zone, period * PERIOD, (period + 1) * PERIOD)))
    let next = 0
    while (next < found.changes.length && like >= found.changes[next]) next++
    return found.offsets[next]
  }
}

/** UTC stands in for a zone that is not recorded. */
export const isUtc = (zone = 'UTC'): boolean => /^(Etc\/)?(UTC|GMT)$/.test(zone)

/** Undefined for UTC. */
export function writerOffsets({ zone, file, traits }: StripeStreams): OffsetAt | undefined {
  if (!zone || isUtc(zone)) return undefined
  if (!known.has(zone)) {
    try {
      // `Intl` reads short names such as PST as Java does, but spells GMT+08:00 without the letters.
      const timeZone = zone.replace(/^(GMT|UTC)(?=[+-]\d\d:)/, '')
      known.set(zone, offsetsOf(new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone))
    } catch {
      throw unreadable(file, `the unknown time zone “${zone}”`)
    }
  }
  const offsetAt = known.get(zone)!
  if (!traits.isFromJava) return offsetAt
  const standard = Math.min(offsetAt(secondOf(2100)), offsetAt(secondOf(2100, 6)))
  return (second) => (second < FIRST_JAVA_CHANGE ? standard : offsetAt(second))
}
