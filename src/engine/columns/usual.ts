// Quick ways for the spellings that programs write, four bytes at a time. Each gives what the general parser would,
// or `UNUSUAL`. The text must be padded.

import { firstMarked, otherThanDigits, ZEROS } from '../text/search.ts'
import { isShortestFloatOf, POWERS } from './long-floats.ts'
import { DOT, FLOAT_DIGITS } from './numbers.ts'
import { clockTraits, daysSinceEpoch, isRealDate, SECONDS_PER_DAY, yearTraits } from './times.ts'
import {
  BEYOND_FLOAT,
  BY_CONVENTION,
  FINITE,
  FRACTIONAL,
  LOW_BITS,
  NANOSECONDS,
  parsed,
  POINTED,
  SCALE,
  UNZONED,
  VALUE,
  WHOLE_DIGITS,
  ZONED,
} from './traits.ts'

export const UNUSUAL = -2

const ZERO = 0x30
const MINUS = 0x2d
const COLON = 0x3a
/** Of `2020-01-31T23:59:59`. */
const CLOCK_END = 19
const SURELY_INT64 = 9.2e18
const TENS = Int32Array.of(1, 10, 100, 1000, 10_000)

/** `Math.min` would be a branch, and lengths vary too much for it to be guessed. */
function least(first: number, second: number): number {
  const difference = (first - second) | 0
  return (second + (difference & (difference >> 31))) | 0
}

/** Each half of the word becomes the value of its two digits. */
function pairsOf(digits: number): number {
  return (Math.imul(digits, 10) + (digits >>> 8)) & 0x00ff00ff
}

/** The value of a word's first `count` digits. Shifts count modulo 32, so it takes two. */
function valueOf(word: number, count: number): number {
  const half = (16 - (count << 2)) | 0
  const pairs = pairsOf(((word ^ ZEROS) << half) << half)
  return (Math.imul(pairs, 100) + (pairs >>> 16)) & 0xffff
}

/** Digits with no zero in front, and perhaps a minus and a dot. */
export function usualNumber(text: DataView, start: number, end: number): number {
  const isNegative = ((text.getUint8(start) ^ MINUS) - 1) >>> 31
  const first = (start + isNegative) | 0
  if (end - first > POWERS.length) return UNUSUAL
  // All digits as one number, nearly, and exactly modulo 2 to the 32. The two together give it exactly.
  let nearly = 0
  let low = 0
  let dot = first
  for (let count = 4; count === 4; dot = (dot + count) | 0) {
    const word = text.getInt32(dot, true)
    count = least(least(firstMarked(otherThanDigits(word)) & 7, 4), (end - dot) | 0)
    const four = valueOf(word, count)
    nearly = nearly * POWERS[count] + four
    low = (Math.imul(low, TENS[count]) + four) | 0
  }
  let faults = 0
  let at = (dot + 1) | 0
  for (const lastWord = (end - 4) | 0; at < lastWord; at = (at + 4) | 0) {
    const word = text.getInt32(at, true)
    const four = valueOf(word, 4)
    faults |= otherThanDigits(word)
    nearly = nearly * 10_000 + four
    low = (Math.imul(low, 10_000) + four) | 0
  }
  if (at < end) {
    const word = text.getInt32(at, true)
    const count = (end - at) | 0
    const four = valueOf(word, count)
    faults |= otherThanDigits(word) << (32 - (count << 3))
    nearly = nearly * POWERS[count] + four
    low = (Math.imul(low, TENS[count]) + four) | 0
  }
  const digits = (dot - first) | 0
  const hasDot = dot < end
  const startsWithZero = ((text.getUint8(first) ^ ZERO) - 1) >>> 31
  if (faults !== 0 || digits < 1 || (startsWithZero & ((1 - digits) >>> 31)) !== 0) return UNUSUAL
  if (hasDot && (text.getUint8(dot) !== DOT || digits > FLOAT_DIGITS)) return UNUSUAL
  const scale = Math.max(0, end - dot - 1)
  const sign = 1 - 2 * isNegative
  parsed[WHOLE_DIGITS] = digits - startsWithZero
  parsed[SCALE] = scale
  if (nearly < POWERS[FLOAT_DIGITS]) {
    const size = nearly / POWERS[scale]
    // Adding 0 turns -0 into 0.
    parsed[VALUE] = size * sign + 0
    return hasDot ? FINITE | POINTED | BY_CONVENTION | (Math.floor(size) === size ? 0 : FRACTIONAL) : FINITE
  }
  if (nearly >= SURELY_INT64) return UNUSUAL
  const rest = (low - (nearly | 0)) | 0
  if (hasDot) {
    if (!isShortestFloatOf(nearly, rest, text.getUint8(end - 1) - ZERO, scale)) return UNUSUAL
    parsed[VALUE] *= sign
    return FINITE | POINTED | BY_CONVENTION | FRACTIONAL
  }
  parsed[VALUE] = (nearly + rest) * sign
  if (nearly + rest <= Number.MAX_SAFE_INTEGER) return FINITE
  parsed[LOW_BITS] = Math.imul(low, sign)
  return FINITE | BEYOND_FLOAT
}

/** The day that was read last, by its bytes. Times mostly come in order, so it is mostly the next one too. */
const lastDay = new Int32Array(5)
const YEAR = 0
const MONTH = 1
const DAY = 2
const DAYS = 3
const TRAITS = 4
lastDay[TRAITS] = UNUSUAL

/** `month` is with the dashes around it. */
function noteDay(year: number, month: number, day: number): void {
  lastDay[YEAR] = year
  lastDay[MONTH] = month
  lastDay[DAY] = day
  const monthAndDay = ((month >> 8) & 0xffff) | (day << 16)
  const isSpelled =
    (otherThanDigits(year) | otherThanDigits(monthAndDay)) === 0 &&
    (month & 0xff0000ff) === (MINUS | (MINUS << 24))
  const years = valueOf(year, 4)
  const months = valueOf(monthAndDay, 2)
  const days = valueOf(day, 2)
  lastDay[TRAITS] = isSpelled && isRealDate(years, months, days) ? yearTraits(years) : UNUSUAL
  if (lastDay[TRAITS] !== UNUSUAL) lastDay[DAYS] = daysSinceEpoch(years, months, days)
}

/** ISO 8601 with seconds, and perhaps their fraction and a `Z`. */
export function usualTime(text: DataView, start: number, end: number): number {
  const isZoned = text.getUint8(end - 1) === 0x5a
  const last = (end - Number(isZoned)) | 0
  const fractionDigits = (last - start - CLOCK_END - 1) | 0
  if (
    fractionDigits !== -1 &&
    !(fractionDigits > 0 && fractionDigits <= 9 && text.getUint8(start + CLOCK_END) === DOT)
  )
    return UNUSUAL
  const between = text.getUint8(start + 10)
  if (between !== 0x54 && between !== 0x20) return UNUSUAL
  if (text.getUint8(start + 13) !== COLON || text.getUint8(start + 16) !== COLON) return UNUSUAL
  const hoursAndMinutes = text.getUint16(start + 11, true) | (text.getUint16(start + 14, true) << 16)
  const second = text.getUint16(start + 17, true) | (ZEROS << 16)
  let faults = otherThanDigits(hoursAndMinutes) | otherThanDigits(second)
  let fraction = 0
  for (let at = (start + CLOCK_END + 1) | 0; at < last; at = (at + 4) | 0) {
    const word = text.getInt32(at, true)
    const count = least(4, (last - at) | 0)
    faults |= otherThanDigits(word) << (32 - (count << 3))
    fraction = (Math.imul(fraction, TENS[count]) + valueOf(word, count)) | 0
  }
  const pairs = pairsOf(hoursAndMinutes ^ ZEROS)
  const minutes = pairs >>> 16
  const seconds = pairsOf(second ^ ZEROS)
  const ofDay = (((pairs & 0xff) * 60 + minutes) * 60 + seconds) | 0
  if (faults !== 0 || minutes > 59 || seconds > 59 || ofDay >= SECONDS_PER_DAY) return UNUSUAL
  const year = text.getInt32(start, true)
  const month = text.getInt32(start + 4, true)
  const day = text.getUint16(start + 8, true)
  if (year !== lastDay[YEAR] || month !== lastDay[MONTH] || day !== lastDay[DAY]) noteDay(year, month, day)
  if (lastDay[TRAITS] === UNUSUAL) return UNUSUAL
  const nanoseconds = (fraction * POWERS[9 - fractionDigits]) | 0
  parsed[VALUE] = lastDay[DAYS] * SECONDS_PER_DAY + ofDay
  parsed[NANOSECONDS] = nanoseconds
  return lastDay[TRAITS] | clockTraits(ofDay, nanoseconds) | (isZoned ? ZONED : UNZONED)
}
