// Quick ways for the spellings that programs write. Each gives what the general parser would, or `UNUSUAL`.

import { isShortestFloatOf, POWERS } from './long-floats.ts'
import { DOT, FLOAT_DIGITS } from './numbers.ts'
import { clockTraits, daysSinceEpoch, isRealDate, SECONDS_PER_DAY, yearTraits } from './times.ts'
import {
  BY_CONVENTION,
  FINITE,
  FRACTIONAL,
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

/** Digits with no zero in front, and perhaps a minus and a dot. */
export function usualNumber(bytes: Buffer, start: number, end: number): number {
  const isNegative = bytes[start] === MINUS
  const first = (start + Number(isNegative)) | 0
  if (end - first > POWERS.length) return UNUSUAL
  // The first nine digits that count, and the rest.
  let high = 0
  let low = 0
  let lowDigits = 0
  // The last two places that hold no digit.
  let dot = end
  let other = end
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO
    if (digit >>> 0 <= 9) {
      if (high < 1e8) high = (Math.imul(high, 10) + digit) | 0
      else {
        low = (Math.imul(low, 10) + digit) | 0
        lowDigits++
      }
    } else {
      other = dot
      dot = at
    }
  }
  const hasDot = bytes[Math.min(dot, end - 1)] === DOT
  if (other < end || hasDot !== dot < end) return UNUSUAL
  const digits = dot - first
  const startsWithZero = bytes[first] === ZERO
  if (digits < 1 || digits > FLOAT_DIGITS || lowDigits > 8 || (digits > 1 && startsWithZero)) return UNUSUAL
  const scale = Math.max(0, end - dot - 1)
  const mantissa = high * POWERS[lowDigits] + low
  let size = mantissa / POWERS[scale]
  const isLong = mantissa >= POWERS[FLOAT_DIGITS]
  if (isLong) {
    if (!isShortestFloatOf(high, low, lowDigits, scale)) return UNUSUAL
    size = parsed[VALUE]
  }
  // Adding 0 turns -0 into 0.
  parsed[VALUE] = size * (isNegative ? -1 : 1) + 0
  parsed[WHOLE_DIGITS] = startsWithZero ? 0 : digits
  parsed[SCALE] = scale
  return (
    FINITE | (hasDot ? POINTED | BY_CONVENTION : 0) | (isLong || Math.floor(size) !== size ? FRACTIONAL : 0)
  )
}

/** Negative unless both are digits. */
function twoDigits(bytes: Buffer, at: number): number {
  const tens = bytes[at] - ZERO
  const ones = bytes[at + 1] - ZERO
  return (tens * 10 + ones) | ((tens | ones | (9 - tens) | (9 - ones)) >> 31)
}

/** The day that was read last. Times mostly come in order, so it is mostly the next one too. */
const lastDay = { spelled: -1, days: 0, traits: UNUSUAL }

function noteDay(spelled: number): void {
  const year = Math.floor(spelled / 10_000)
  const month = Math.floor(spelled / 100) % 100
  const day = spelled % 100
  lastDay.spelled = spelled
  lastDay.days = daysSinceEpoch(year, month, day)
  lastDay.traits = isRealDate(year, month, day) ? yearTraits(year) : UNUSUAL
}

/** ISO 8601 with seconds, and perhaps their fraction and a `Z`. */
export function usualTime(bytes: Buffer, start: number, end: number): number {
  const isZoned = bytes[end - 1] === 0x5a
  const last = (end - Number(isZoned)) | 0
  const fractionDigits = last - start - CLOCK_END - 1
  if (
    fractionDigits !== -1 &&
    !(fractionDigits > 0 && fractionDigits <= 9 && bytes[start + CLOCK_END] === DOT)
  )
    return UNUSUAL
  const between = bytes[start + 10]
  if (bytes[start + 4] !== MINUS || bytes[start + 7] !== MINUS || (between !== 0x54 && between !== 0x20))
    return UNUSUAL
  if (bytes[start + 13] !== COLON || bytes[start + 16] !== COLON) return UNUSUAL
  let faults = 0
  let spelled = 0
  for (let at = 0; at < 10; at += at === 0 ? 2 : 3) {
    const pair = twoDigits(bytes, start + at)
    faults |= pair
    spelled = spelled * 100 + pair
  }
  let seconds = 0
  for (let at = 11; at < CLOCK_END; at += 3) {
    const pair = twoDigits(bytes, start + at)
    faults |= pair | (59 - pair)
    seconds = seconds * 60 + pair
  }
  let fraction = 0
  for (let at = start + CLOCK_END + 1; at < last; at++) {
    const digit = bytes[at] - ZERO
    faults |= digit | (9 - digit)
    fraction = (Math.imul(fraction, 10) + digit) | 0
  }
  if (faults < 0 || seconds >= SECONDS_PER_DAY) return UNUSUAL
  if (spelled !== lastDay.spelled) noteDay(spelled)
  if (lastDay.traits === UNUSUAL) return UNUSUAL
  const nanoseconds = (fraction * POWERS[9 - fractionDigits]) | 0
  parsed[VALUE] = lastDay.days * SECONDS_PER_DAY + seconds
  parsed[NANOSECONDS] = nanoseconds
  return lastDay.traits | clockTraits(seconds, nanoseconds) | (isZoned ? ZONED : UNZONED)
}
