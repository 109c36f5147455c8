import type { TimeUnit } from '../../../contract/data-type.ts'
import { daysSinceEpoch, SECONDS_PER_DAY } from '../../columns/times.ts'
import { ERA_DAYS, isoDay, withEra } from '../../text/days.ts'

export const NANOS_PER_SECOND = 1e9
export const UNITS_PER_SECOND: Record<TimeUnit, number> = { ms: 1e3, us: 1e6, ns: 1e9 }
/** Before 1970, a fraction of this many nanoseconds or more is stored with the second after its own. */
export const ROUNDED_UP_NANOS = 1e6

/** 15 October 1582. */
export const FIRST_GREGORIAN_DAY = -141_427
/** 1 March of the year 0, by the Julian calendar. */
const JULIAN_START = -719_470
const DAYS_IN_4_YEARS = 1461

/** The day that has the same year, month and day by today's calendar as this one has by the Julian. */
export function fromJulian(day: number): number {
  if (day >= FIRST_GREGORIAN_DAY) return day
  const year = Math.floor((4 * (day - JULIAN_START) + 3) / DAYS_IN_4_YEARS)
  const sinceMarch = day - JULIAN_START - Math.floor((year * DAYS_IN_4_YEARS) / 4)
  const era = Math.floor(year / 400)
  return era * ERA_DAYS + daysSinceEpoch(year - era * 400, 3, 1) + sinceMarch
}

export const dateText = (day: number): string => withEra(isoDay(day))

export function timestampText(second: number, nanos: number, isInstant: boolean): string {
  const day = Math.floor(second / SECONDS_PER_DAY)
  const clock = new Date((second - day * SECONDS_PER_DAY) * 1000).toISOString().slice(11, 19)
  const fraction = `.${String(nanos).padStart(9, '0')}`.replace(/\.?0*$/, '')
  return `${dateText(day)} ${clock}${fraction}${isInstant ? '+00' : ''}`
}
