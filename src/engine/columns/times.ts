import { SPACE } from '../text/search.ts'
import { COMMA, DOT } from './numbers.ts'
import {
  BEYOND_NANOSECONDS,
  BY_CONVENTION,
  HAS_CLOCK,
  isDigit,
  MISFIT,
  NANOSECONDS,
  parsed,
  PAST_MIDNIGHT,
  SUB_MICROSECOND,
  UNZONED,
  VALUE,
  ZONED,
} from './traits.ts'

export const SECONDS_PER_DAY = 86_400
const [DASH, SLASH, COLON, LETTER_T, LETTER_Z] = Buffer.from('-/:TZ')
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
export const MONTHS =
  'january february march april may june july august september october november december'.split(' ')
const NAMED_MONTH =
  /^(?:[a-z]{3,9}, )?(?:(\d\d?)[ -]([a-z]{3,9})\.?[ -]|([a-z]{3,9})\.?  ?(\d\d?)(?:st|nd|rd|th)?,? )(\d{4})/i
/** Over bytes. Browsers and macOS put a no-break space before `PM`. */
const CLOCK_SUFFIX =
  /^(?: |\xe2\x80\xaf|\xc2\xa0)?(?:([ap])(?:m|\.m\.))? ?(?:(z|utc|gmt)?(?:([+-])(\d\d)(?::?([0-5]\d))?)?)$/i
const LONGEST_TIME = 64
const LOWER_CASE = 0x20

/** Where the last `readDigits` stopped. */
export const cursor = { at: 0 }

/** Reads from `least` to `most` digits, or gives -1. */
export function readDigits(bytes: Buffer, start: number, end: number, least: number, most: number): number {
  let value = 0
  let at = start
  for (const stop = Math.min(end, start + most); at < stop && isDigit(bytes[at]); at++) {
    value = value * 10 + bytes[at] - 0x30
  }
  cursor.at = at
  return at - start < least ? -1 : value
}

/** Days since 1970 in the Gregorian calendar. Counting years from March puts the leap day last. */
export function daysSinceEpoch(year: number, month: number, day: number): number {
  const marchYear = month > 2 ? year : year - 1
  const leapDays = (marchYear >> 2) - ((marchYear / 100) | 0) + ((marchYear / 400) | 0)
  const dayOfYear = (((153 * ((month + 9) % 12) + 2) / 5) | 0) + day - 1
  return marchYear * 365 + leapDays + dayOfYear - 719_468
}

/** Reads a date with a four-digit year, and any time of day and offset after it. */
export function parseTime(bytes: Buffer, start: number, end: number, monthFirst: boolean): number {
  if (end - start < 8 || end - start > LONGEST_TIME) return MISFIT
  const first = readDigits(bytes, start, end, 1, 4)
  const firstDigits = cursor.at - start
  const separator = bytes[cursor.at]
  const numeric = first >= 0 && (separator === DASH || separator === SLASH || separator === DOT)
  const second = numeric ? readDigits(bytes, cursor.at + 1, end, 1, 2) : -1
  if (second < 0) return parseNamedMonth(bytes, start, end)
  if (bytes[cursor.at] !== separator || firstDigits === 3) return MISFIT
  if (firstDigits === 4) {
    // A version such as 2021.3.1 is no date.
    if (separator === DOT && cursor.at - start !== 7) return MISFIT
    return finishTime(
      bytes,
      end,
      first,
      second,
      readDigits(bytes, cursor.at + 1, end, separator === DOT ? 2 : 1, 2),
    )
  }
  const year = readDigits(bytes, cursor.at + 1, end, 4, 4)
  const traits = monthFirst
    ? finishTime(bytes, end, year, first, second)
    : finishTime(bytes, end, year, second, first)
  return first === second ? traits : traits | BY_CONVENTION
}

function parseNamedMonth(bytes: Buffer, start: number, end: number): number {
  const match = NAMED_MONTH.exec(bytes.toString('latin1', start, end))
  if (!match) return MISFIT
  const name = (match[2] ?? match[3]).toLowerCase()
  cursor.at = start + match[0].length
  const month = MONTHS.findIndex((candidate) => candidate.startsWith(name)) + 1
  return finishTime(bytes, end, Number(match[5]), month, Number(match[1] ?? match[4]))
}

export function isRealDate(year: number, month: number, day: number): boolean {
  if (year < 1 || month < 1 || month > 12 || day < 1 || day > DAYS_IN_MONTH[month - 1]) return false
  return month !== 2 || day !== 29 || (year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0))
}

export function yearTraits(year: number): number {
  return year < 1678 || year > 2261 ? BEYOND_NANOSECONDS : 0
}

/** `seconds` count from midnight. */
export function clockTraits(seconds: number, nanoseconds: number): number {
  return (
    HAS_CLOCK |
    (seconds + nanoseconds > 0 ? PAST_MIDNIGHT : 0) |
    (nanoseconds % 1000 === 0 ? 0 : SUB_MICROSECOND)
  )
}

/** Reads the digits after a second's decimal mark, or gives a negative number. */
export function readNanoseconds(bytes: Buffer, start: number, end: number): number {
  let nanoseconds = readDigits(bytes, start, end, 1, 9)
  for (let digits = cursor.at - start; digits < 9; digits++) nanoseconds *= 10
  return nanoseconds
}

/** Checks the date, and reads whatever follows it from the cursor. */
function finishTime(bytes: Buffer, end: number, year: number, month: number, day: number): number {
  if (!isRealDate(year, month, day)) return MISFIT
  parsed[VALUE] = daysSinceEpoch(year, month, day) * SECONDS_PER_DAY
  parsed[NANOSECONDS] = 0
  return yearTraits(year) | (cursor.at === end ? UNZONED : addClock(bytes, cursor.at, end))
}

/** What follows a clock's digits. */
interface Suffix {
  /** The hours before the half of the day that it names, or -1. */
  halfDay: number
  isZoned: boolean
  /** In seconds. */
  offset: number
}

/** The last short ones that were met, by their bytes. A column has only a few. */
const suffixes = new Map<number, Suffix>()
const MAX_SUFFIXES = 256
const SHORT_SUFFIX_BYTES = 6

function readSuffix(text: string): Suffix | undefined {
  const match = CLOCK_SUFFIX.exec(text)
  if (!match) return undefined
  const [, half, utc, sign, hours = '0', minutes = '0'] = match
  if (Number(hours) > 23) return undefined
  return {
    halfDay: half ? (half.toLowerCase() === 'p' ? 12 : 0) : -1,
    isZoned: Boolean(utc ?? sign),
    offset: (sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes)) + 0,
  }
}

function suffixAt(bytes: Buffer, start: number, end: number): Suffix | undefined {
  if (end - start > SHORT_SUFFIX_BYTES) return readSuffix(bytes.toString('latin1', start, end))
  let key = 1
  for (let at = start; at < end; at++) key = key * 256 + bytes[at]
  let suffix = suffixes.get(key)
  if (suffix) return suffix
  if (suffixes.size === MAX_SUFFIXES) suffixes.clear()
  if ((suffix = readSuffix(bytes.toString('latin1', start, end)))) suffixes.set(key, suffix)
  return suffix
}

function addClock(bytes: Buffer, start: number, end: number): number {
  const at = bytes[start] === COMMA ? start + 1 : start
  if ((bytes[at] & ~LOWER_CASE) !== LETTER_T && bytes[at] !== SPACE) return MISFIT
  // SQL Server pads an hour of one digit with a space.
  let hour = readDigits(bytes, at + (bytes[at + 1] === SPACE ? 2 : 1), end, 1, 2)
  const minute = bytes[cursor.at] === COLON ? readDigits(bytes, cursor.at + 1, end, 2, 2) : -1
  let second = 0
  let nanoseconds = 0
  if (cursor.at < end && bytes[cursor.at] === COLON) {
    second = readDigits(bytes, cursor.at + 1, end, 2, 2)
    if (cursor.at < end && (bytes[cursor.at] === DOT || bytes[cursor.at] === COMMA))
      nanoseconds = readNanoseconds(bytes, cursor.at + 1, end)
  }
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59 || nanoseconds < 0)
    return MISFIT

  let zoned = cursor.at === end - 1 && bytes[cursor.at] === LETTER_Z
  if (!zoned && cursor.at < end) {
    const suffix = suffixAt(bytes, cursor.at, end)
    if (!suffix || (suffix.halfDay >= 0 && (hour < 1 || hour > 12))) return MISFIT
    if (suffix.halfDay >= 0) hour = (hour % 12) + suffix.halfDay
    zoned = suffix.isZoned
    parsed[VALUE] -= suffix.offset
  }
  const seconds = hour * 3600 + minute * 60 + second
  parsed[VALUE] += seconds
  parsed[NANOSECONDS] = nanoseconds
  return clockTraits(seconds, nanoseconds) | (zoned ? ZONED : UNZONED)
}
