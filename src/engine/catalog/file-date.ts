import { SluiceError } from '../../contract/errors.ts'
import type { DateRange } from '../../contract/recipe.ts'

/**
 * The digits `YYYYMMDDhhmmss`, then one that says how many of those six fields are known. Numbers sort as the dates
 * do, and a store's dates fit in one array.
 */
export type FileDate = number

export const UNDATED: FileDate = 0
export const [YEAR, MONTH, DAY, HOUR, MINUTE, SECOND] = [1, 2, 3, 4, 5, 6]

const SCALES = [1e11, 1e9, 1e7, 1e5, 1e3, 1e1]
const SEPARATORS = ['', '-', '-', ' ', ':', ':']
const LEAST = [1600, 1, 1, 0, 0, 0]
const MOST = [2199, 12, 31, 23, 59, 59]
const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]

function daysIn(year: number, month: number): number {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0)
  return month === 2 && isLeap ? 29 : MONTH_DAYS[month - 1]
}

/** From the year down. `UNDATED` if the calendar has no such date. */
export function dateOf(fields: number[]): FileDate {
  let date = fields.length
  for (let index = 0; index < fields.length; index++) {
    if (!(fields[index] >= LEAST[index] && fields[index] <= MOST[index])) return UNDATED
    date += fields[index] * SCALES[index]
  }
  return fields.length >= DAY && fields[2] > daysIn(fields[0], fields[1]) ? UNDATED : date
}

export function precisionOf(date: FileDate): number {
  return date - Math.floor(date / 10) * 10
}

/** The digits from the year to `field`, which is one of `YEAR` to `SECOND`. */
export function upTo(date: FileDate, field: number): number {
  return Math.floor(date / SCALES[field - 1])
}

/** An unknown field is 0. */
export function fieldOf(date: FileDate, field: number): number {
  return field === YEAR ? upTo(date, YEAR) : upTo(date, field) - upTo(date, field - 1) * 100
}

export function dateText(date: FileDate): string | null {
  if (date === UNDATED) return null
  return SEPARATORS.slice(0, precisionOf(date))
    .map((separator, index) => separator + String(fieldOf(date, index + 1)).padStart(2, '0'))
    .join('')
}

function parseEnd(text: string): FileDate {
  const match = /^(\d{4})(?:-?(\d\d)(?:-?(\d\d)(?:[ T]?(\d\d)(?::?(\d\d)(?::?(\d\d))?)?)?)?)?$/.exec(text)
  const date = match ? dateOf(match.slice(1).filter(Boolean).map(Number)) : UNDATED
  if (date !== UNDATED) return date
  throw new SluiceError('usage', `“${text}” is not a date.`, {
    advice: 'Write it as 2014-09-01, or as short as 2014-09 or 2014.',
  })
}

/** Compares only the fields that both have, so that a year is neither before nor after a day in it. */
function isBefore(a: FileDate, b: FileDate): boolean {
  const field = Math.min(precisionOf(a), precisionOf(b))
  return upTo(a, field) < upTo(b, field)
}

/** Tells whether any part of a date lies in the range. */
export function rangeTest({ from, to }: DateRange): (date: FileDate) => boolean {
  const [first, last] = [from, to].map((end) => (end ? parseEnd(end) : UNDATED))
  if (!first && !last) return () => true
  if (first && last && isBefore(last, first))
    throw new SluiceError('usage', `The range ends on ${to}, before it starts on ${from}.`)
  return (date) => date !== UNDATED && !(first && isBefore(date, first)) && !(last && isBefore(last, date))
}
