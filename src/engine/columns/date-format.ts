import { isSpace, SPACE } from '../text/search.ts'
import { FIELD, type Step, stepsOf } from './date-steps.ts'
import {
  clockTraits,
  cursor,
  daysSinceEpoch,
  isRealDate,
  MONTHS,
  readDigits,
  readNanoseconds,
  SECONDS_PER_DAY,
  yearTraits,
} from './times.ts'
import { isDigit, MISFIT, NANOSECONDS, parsed, type Parser, UNZONED, VALUE, ZONED } from './traits.ts'

export const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ')
const [PLUS, MINUS, COLON, LETTER_Z] = Buffer.from('+-:Z')
const LOWER_CASE = 0x20
const SHORT_NAME = 3
const THURSDAY = 4
/** As in POSIX, 69 is 1969 and 68 is 2068. */
const CENTURY_PIVOT = 69
/** Within the years 1 to 9999. */
const [EARLIEST_UNIX, LATEST_UNIX] = [-62_135_596_800, 253_402_300_799]
const SECONDS_PER_YEAR = 31_556_952
const FAILED = -1

const asBytes = (names: string[]): Buffer[] => names.map((name) => Buffer.from(name))
/** By field. A name counts from 1. */
const NAMES: Buffer[][] = []
NAMES[FIELD.month] = asBytes(MONTHS)
NAMES[FIELD.weekday] = asBytes(WEEKDAYS)
NAMES[FIELD.halfDay] = asBytes(['am', 'pm'])
NAMES[FIELD.zoneName] = asBytes(['utc', 'gmt', 'z'])

/** What the steps have read of the current value. Each parser sets only its own fields, and reads only those. */
const fields = new Float64Array(Object.keys(FIELD).length)

/** Each reader fills a field and gives the place after its text, or `FAILED`. A name is whole, or has three letters. */
function readName(bytes: Buffer, start: number, end: number, field: number): number {
  const names = NAMES[field]
  for (let index = 0; index < names.length; index++) {
    const name = names[index]
    let length = 0
    while (
      length < name.length &&
      start + length < end &&
      (bytes[start + length] | LOWER_CASE) === name[length]
    )
      length++
    if (length < Math.min(name.length, SHORT_NAME)) continue
    fields[field] = index + 1
    return start + (length === name.length ? length : SHORT_NAME)
  }
  return FAILED
}

/** Other names than those of UTC mean different things around the world, so the field is 0 for them. */
function readZoneName(bytes: Buffer, start: number, end: number): number {
  let at = start
  while (at < end && (bytes[at] | LOWER_CASE) >= 0x61 && (bytes[at] | LOWER_CASE) <= 0x7a) at++
  if (readName(bytes, start, at, FIELD.zoneName) !== at) fields[FIELD.zoneName] = 0
  return at > start ? at : FAILED
}

function readOffset(bytes: Buffer, start: number, end: number): number {
  const sign = bytes[start]
  fields[FIELD.offset] = 0
  if (sign === LETTER_Z) return start + 1
  const hours = sign === PLUS || sign === MINUS ? readDigits(bytes, start + 1, end, 2, 2) : -1
  if (hours < 0 || hours > 23) return FAILED
  const at = cursor.at
  const hasMinutes = at < end && (bytes[at] === COLON || isDigit(bytes[at]))
  const minutes = hasMinutes ? readDigits(bytes, bytes[at] === COLON ? at + 1 : at, end, 2, 2) : 0
  fields[FIELD.offset] = (sign === MINUS ? -60 : 60) * (hours * 60 + minutes)
  return minutes < 0 || minutes > 59 ? FAILED : cursor.at
}

function readStep(step: Step, bytes: Buffer, start: number, end: number): number {
  let at = start
  switch (step.spelling) {
    case 'literal':
      return bytes[at] === step.byte ? at + 1 : FAILED
    case 'digits': {
      const padding = step.mayBePadded && bytes[at] === SPACE ? 1 : 0
      fields[step.field] = readDigits(
        bytes,
        at + padding,
        end,
        Math.max(1, step.least - padding),
        step.most - padding,
      )
      return fields[step.field] < 0 ? FAILED : cursor.at
    }
    case 'spaces':
      while (at < end && isSpace(bytes[at])) at++
      return at > start ? at : FAILED
    case 'name':
      return readName(bytes, at, end, step.field)
    case 'fraction':
      fields[step.field] = readNanoseconds(bytes, at, end)
      return fields[step.field] < 0 ? FAILED : cursor.at
    case 'offset':
      return readOffset(bytes, at, end)
    case 'zone':
      return readZoneName(bytes, at, end)
    case 'unix': {
      const isNegative = bytes[at] === MINUS
      const seconds = readDigits(bytes, isNegative ? at + 1 : at, end, 1, 12)
      // -0 keeps the sign for a fraction.
      fields[step.field] = isNegative ? -seconds : seconds
      return seconds < 0 ? FAILED : cursor.at
    }
  }
}

type Has = Record<keyof typeof FIELD, boolean>

function unixTime(has: Has): number {
  const whole = fields[FIELD.unixSeconds]
  const fraction = has.nanoseconds ? fields[FIELD.nanoseconds] : 0
  const borrows = fraction > 0 && 1 / whole < 0
  const seconds = whole - (borrows ? 1 : 0)
  if (seconds < EARLIEST_UNIX || seconds > LATEST_UNIX) return MISFIT
  parsed[VALUE] = seconds
  parsed[NANOSECONDS] = borrows ? 1e9 - fraction : fraction
  return yearTraits(1970 + Math.floor(seconds / SECONDS_PER_YEAR)) | clockTraits(1, fraction) | ZONED
}

/** Days since 1970, or NaN if there is no such day. */
function calendarDay(has: Has, year: number): number {
  const month = has.month ? fields[FIELD.month] : 1
  const day = has.day ? fields[FIELD.day] : 1
  const dayOfYear = has.dayOfYear ? fields[FIELD.dayOfYear] : 1
  if (!isRealDate(year, month, day) || dayOfYear < 1) return NaN
  if (dayOfYear > 365 && dayOfYear > (isRealDate(year, 2, 29) ? 366 : 365)) return NaN
  const days = daysSinceEpoch(year, month, day) + dayOfYear - 1
  return has.weekday && (days + THURSDAY - (fields[FIELD.weekday] - 1)) % 7 !== 0 ? NaN : days
}

/** Seconds since midnight, or NaN. */
function clockSeconds(has: Has): number {
  let hour = has.hour ? fields[FIELD.hour] : 0
  const minute = has.minute ? fields[FIELD.minute] : 0
  const second = has.second ? fields[FIELD.second] : 0
  if (hour > 23 || minute > 59 || second > 59) return NaN
  if (has.halfDay) hour = hour < 1 || hour > 12 ? NaN : (hour % 12) + (fields[FIELD.halfDay] - 1) * 12
  return hour * 3600 + minute * 60 + second
}

function calendarTime(has: Has, hasShortYear: boolean): number {
  const written = fields[FIELD.year]
  const year = hasShortYear ? written + (written < CENTURY_PIVOT ? 2000 : 1900) : written
  const seconds = clockSeconds(has)
  const wall = calendarDay(has, year) * SECONDS_PER_DAY + seconds
  if (Number.isNaN(wall) || (has.zoneName && !has.offset && fields[FIELD.zoneName] === 0)) return MISFIT
  const nanoseconds = has.nanoseconds ? fields[FIELD.nanoseconds] : 0
  parsed[VALUE] = wall - (has.offset ? fields[FIELD.offset] : 0)
  parsed[NANOSECONDS] = nanoseconds
  const isZoned = has.offset || has.zoneName
  return (
    yearTraits(year) |
    (has.hour || isZoned ? clockTraits(seconds, nanoseconds) : 0) |
    (isZoned ? ZONED : UNZONED)
  )
}

function compile(format: string): Parser {
  const steps = stepsOf(format)
  const has = Object.fromEntries(
    Object.entries(FIELD).map(([name, field]) => [name, steps.some((step) => step.field === field)]),
  ) as Has
  const hasShortYear = steps.some(({ field, most }) => field === FIELD.year && most === 2)
  return (bytes, start, end) => {
    let at = start
    for (let index = 0; index < steps.length; index++) {
      at = at < end ? readStep(steps[index], bytes, at, end) : FAILED
      if (at === FAILED) return MISFIT
    }
    if (at < end) return MISFIT
    return has.unixSeconds ? unixTime(has) : calendarTime(has, hasShortYear)
  }
}

const compiled = new Map<string, Parser>()

/** Reads dates as a format such as `%d/%b/%Y:%T %z` spells them. Refuses a format that could give none. */
export function compileDateFormat(format: string): Parser {
  if (!compiled.has(format)) compiled.set(format, compile(format))
  return compiled.get(format)!
}
