import { SluiceError } from '../../contract/errors.ts'
import { SECONDS_PER_DAY } from './times.ts'
import { MISFIT, parsed, type Parser, REPEATED_TIME, SKIPPED_TIME, UNZONED, VALUE, ZONED } from './traits.ts'

/** No zone has changed its offset and back again within this time. */
const PROBE_STEP = 6 * SECONDS_PER_DAY
/** Offsets are looked up for so many seconds at once, since asking `Intl` is slow. */
const PERIOD = 46 * SECONDS_PER_DAY
/** `Intl` also takes short names that are no zones, and reads `BST` as Bangladesh. */
const ABBREVIATION = /^(?!UTC|UCT|GMT|[CEMW]ET|[EHM]ST|PRC|RO[CK])[a-z]{3}$/i

/** In seconds. `offsets[i]` holds before the instant `changes[i]`, and the last one from then on. */
export interface Offsets {
  changes: number[]
  offsets: number[]
}

interface Zone {
  offsetAt(second: number): number
  periods: Map<number, Offsets>
}

const zones = new Map<string, Zone>()

function offsetFormat(timeZone: string): Intl.DateTimeFormat | undefined {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
  } catch {
    return undefined
  }
}

/** Refuses a name that is no zone. */
export function zoneNamed(timeZone: string): Zone {
  const known = zones.get(timeZone)
  if (known) return known
  const format = !ABBREVIATION.test(timeZone) && offsetFormat(timeZone)
  if (!format)
    throw new SluiceError('usage', `“${timeZone}” is not a time zone.`, {
      advice: 'Name it like Europe/Paris or UTC.',
    })
  const offsetAt = (second: number): number => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(?:([+-])(\d+):(\d+)(?::(\d+))?)?/.exec(
      format.format(second * 1000),
    )!
    return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))
  }
  const zone = { offsetAt, periods: new Map() }
  zones.set(timeZone, zone)
  return zone
}

/** A zone's offsets between two instants, given in whole seconds since 1970. */
export function offsetsWithin(timeZone: string, first: number, last: number): Offsets {
  const { offsetAt } = zoneNamed(timeZone)
  const [changes, offsets] = [[] as number[], [offsetAt(first)]]
  for (let before = first; timeZone !== 'UTC' && before < last;) {
    let after = before + PROBE_STEP
    if (offsetAt(after) !== offsets.at(-1)) {
      while (after - before > 1) {
        const middle = Math.floor((before + after) / 2)
        if (offsetAt(middle) === offsets.at(-1)) before = middle
        else after = middle
      }
      changes.push(after)
      offsets.push(offsetAt(after))
    }
    before = after
  }
  return { changes, offsets }
}

/** Makes instants of the times that have no offset. Within a change of the clocks, the offset before it holds. */
export function inZone(parse: Parser, timeZone: string): Parser {
  const { periods } = zoneNamed(timeZone)
  const lookUp = (period: number): Offsets => {
    // No wall clock is a day from UTC.
    const found = offsetsWithin(
      timeZone,
      period * PERIOD - SECONDS_PER_DAY,
      (period + 1) * PERIOD + SECONDS_PER_DAY,
    )
    periods.set(period, found)
    return found
  }
  return (bytes, start, end) => {
    const traits = parse(bytes, start, end)
    if (traits === MISFIT || traits & ZONED) return traits
    const wall = parsed[VALUE]
    const period = Math.floor(wall / PERIOD) | 0
    const { changes, offsets } = periods.get(period) ?? lookUp(period)
    let next = 0
    while (next < changes.length && wall >= changes[next] + Math.max(offsets[next], offsets[next + 1])) next++
    parsed[VALUE] = wall - offsets[next]
    const isInChange =
      next < changes.length && wall >= changes[next] + Math.min(offsets[next], offsets[next + 1])
    const doubt = !isInChange ? 0 : offsets[next + 1] > offsets[next] ? SKIPPED_TIME : REPEATED_TIME
    return (traits & ~UNZONED) | ZONED | doubt
  }
}
