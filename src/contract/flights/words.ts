import type { DaySpan, FlightChoice } from '../flights.ts'

export const NONE = '–'
const TENTHS = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1, signDisplay: 'negative' })
const CALENDAR: Intl.DateTimeFormatOptions[] = [{ year: 'numeric' }, { month: 'short' }, { day: 'numeric' }]

export const tenths = (value: number | null): string => (value === null ? NONE : TENTHS.format(value))

export const whole = (value: number): string => tenths(Math.round(value))

export const minutes = (value: number | null): string => (value === null ? NONE : `${tenths(value)} min`)

/** A year, a month or a day, such as `11 Sep 2001`. */
export function dateName(date: string): string {
  const options = Object.assign({ timeZone: 'UTC' }, ...CALENDAR.slice(0, date.split('-').length))
  const parts = new Intl.DateTimeFormat('en-US', options).formatToParts(new Date(date))
  return ['day', 'month', 'year']
    .flatMap((type) => parts.find((part) => part.type === type)?.value ?? [])
    .join(' ')
}

export const spanName = ({ from, to }: DaySpan): string =>
  from === to ? dateName(from) : `${dateName(from)} – ${dateName(to)}`

/** Such as `AA flights from JFK to SFO`. Empty if it leaves none out. */
export function choiceName({ origin, dest, airport, carrier }: FlightChoice): string {
  const places = [origin && `from ${origin}`, dest && `to ${dest}`, airport && `to or from ${airport}`]
  const words = [carrier ? `${carrier} flights` : 'Flights', ...places.filter(Boolean)]
  return carrier || words.length > 1 ? words.join(' ') : ''
}
