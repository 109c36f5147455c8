import { FLOAT_DIGITS, judgeLong, POWERS, UNSURE } from './long-floats.ts'
import {
  BEYOND_DECIMAL,
  BEYOND_FLOAT,
  BEYOND_INT64,
  BY_CONVENTION,
  CODE_LIKE,
  FINITE,
  FRACTIONAL,
  isDigit,
  LOW_BITS,
  MISFIT,
  NOT_FINITE,
  parsed,
  POINTED,
  SCALE,
  VALUE,
  WHOLE_DIGITS,
} from './traits.ts'

export const DOT = 0x2e
export const COMMA = 0x2c
export const MAX_DECIMAL_DIGITS = 38
const [PLUS, MINUS, ZERO, LETTER_E] = Buffer.from('+-0e')
const LONGEST_NUMBER = 400

/** Reads a number whose decimal mark is `mark`. The other of dot and comma may group its thousands. */
export function parseNumber(bytes: Buffer, start: number, end: number, mark: number): number {
  if (end - start > LONGEST_NUMBER) return MISFIT
  const sign = bytes[start]
  const first = sign === MINUS || sign === PLUS ? start + 1 : start
  const separator = DOT + COMMA - mark
  let traits = FINITE
  let mantissa = 0
  let digits = 0
  let at = first
  for (let groupEnd = -1; ; at++) {
    for (; at < end && isDigit(bytes[at]); at++, digits++) mantissa = mantissa * 10 + (bytes[at] - ZERO)
    if (groupEnd >= 0 && at !== groupEnd) return MISFIT
    if (at === end || bytes[at] !== separator) break
    if (groupEnd < 0 && (digits === 0 || digits > 3 || bytes[first] === ZERO)) return MISFIT
    traits |= BY_CONVENTION
    groupEnd = at + 4
  }
  if (digits > 1 && bytes[first] === ZERO) traits |= CODE_LIKE
  let wholeDigits = mantissa === 0 ? 0 : digits
  let scale = 0
  if (at < end && bytes[at] === mark) {
    traits |= POINTED | BY_CONVENTION
    for (at++; at < end && isDigit(bytes[at]); at++, scale++) mantissa = mantissa * 10 + (bytes[at] - ZERO)
    // Programs write `851.`, but `851,` is a slip or the start of a list.
    if (scale === 0 && mark === COMMA) return MISFIT
  }
  if (digits + scale === 0) return at === first ? parseNotFinite(bytes, start, end) : MISFIT
  if (at < end) {
    const exponent = (bytes[at] | 0x20) === LETTER_E ? parseExponent(bytes, at + 1, end) : NaN
    if (Number.isNaN(exponent)) return MISFIT
    // No program spells a number as `2310009E13`, but ids and part numbers are spelled so.
    if (digits > 1 && !(traits & POINTED) && isDigit(bytes[at + 1])) traits |= CODE_LIKE
    traits |= POINTED
    scale -= exponent
    wholeDigits = Math.max(0, wholeDigits + exponent)
  }
  if (sign === PLUS && !(traits & POINTED)) traits |= CODE_LIKE
  parsed[WHOLE_DIGITS] = wholeDigits
  parsed[SCALE] = Math.max(0, scale)
  if (wholeDigits + parsed[SCALE] > MAX_DECIMAL_DIGITS) traits |= BEYOND_DECIMAL
  if (mantissa >= POWERS[FLOAT_DIGITS] || wholeDigits > FLOAT_DIGITS || Math.abs(scale) >= POWERS.length) {
    const fate = judgeLong(bytes, first, at, scale)
    if (fate === UNSURE) return traits | parseLongNumber(plainSpelling(bytes, start, end, mark), traits)
    if (sign === MINUS) parsed[VALUE] = 0 - parsed[VALUE]
    // An id is not to become a float, even one that would print the same.
    return traits | fate | (fate & BEYOND_INT64 && !(traits & POINTED) ? BEYOND_FLOAT : 0)
  }
  const size = scale < 0 ? mantissa * POWERS[-scale] : mantissa / POWERS[scale]
  // Adding 0 turns -0 into 0, which is one value to a profile and to a filter.
  parsed[VALUE] = sign === MINUS ? 0 - size : size
  return Number.isInteger(size) ? traits : traits | FRACTIONAL
}

/** NaN unless it is one. */
export function parseExponent(bytes: Buffer, start: number, end: number): number {
  const first = bytes[start] === MINUS || bytes[start] === PLUS ? start + 1 : start
  if (first >= end || end - first > 3) return NaN
  let exponent = 0
  for (let at = first; at < end; at++) exponent = isDigit(bytes[at]) ? exponent * 10 + bytes[at] - ZERO : NaN
  return bytes[start] === MINUS ? -exponent : exponent
}

function parseNotFinite(bytes: Buffer, start: number, end: number): number {
  const match =
    end - start <= 9 && /^(?:(nan)|([+-]?)inf(?:inity)?)$/i.exec(bytes.toString('latin1', start, end))
  if (!match) return MISFIT
  parsed[VALUE] = match[1] ? NaN : match[2] === '-' ? -Infinity : Infinity
  parsed[WHOLE_DIGITS] = parsed[SCALE] = 0
  return NOT_FINITE | POINTED
}

/** The number as JavaScript spells it: no grouping, and a dot for the mark. */
export function plainSpelling(bytes: Buffer, start: number, end: number, mark: number): string {
  const text = bytes.toString('latin1', start, end)
  return mark === DOT ? text.replaceAll(',', '') : text.replaceAll('.', '').replace(',', '.')
}

function parseLongNumber(text: string, traits: number): number {
  const value = (parsed[VALUE] = Number(text) + 0)
  if (!(traits & POINTED)) return Number.isSafeInteger(value) ? 0 : BEYOND_FLOAT | int64Trait(text, value)
  const survives = String(value) === text || (Number.isFinite(value) && sameNumber(String(value), text))
  const isWhole = Number.isInteger(value) && splitNumber(text).exponent >= 0
  return (survives ? 0 : BEYOND_FLOAT) | (isWhole ? int64Trait(text, value) : FRACTIONAL)
}

function int64Trait(text: string, approximate: number): number {
  if (Number.isSafeInteger(approximate)) return 0
  const exact = unscaled(text, 0)
  parsed[LOW_BITS] = Number(BigInt.asIntN(32, exact))
  return BigInt.asIntN(64, exact) === exact ? 0 : BEYOND_INT64
}

/** The number is `digits` times ten to the `exponent`, with no zero at either end of `digits`. */
function splitNumber(text: string): { digits: string; exponent: number } {
  const [, whole, fraction, power = '0'] = /^[+-]?(\d*)\.?(\d*)(?:e(.+))?$/i.exec(text)!
  const unpadded = (whole + fraction).replace(/^0+/, '')
  const digits = unpadded.replace(/0+$/, '')
  return { digits, exponent: digits ? Number(power) - fraction.length + unpadded.length - digits.length : 0 }
}

function sameNumber(first: string, second: string): boolean {
  const [a, b] = [splitNumber(first), splitNumber(second)]
  return a.digits === b.digits && a.exponent === b.exponent
}

/** A plainly spelled number times ten to the `scale`, which must make it whole. */
export function unscaled(text: string, scale: number): bigint {
  if (scale === 0 && /^-?\d+$/.test(text)) return BigInt(text)
  const { digits, exponent } = splitNumber(text)
  const size = BigInt(digits + '0'.repeat(exponent + scale))
  return text[0] === '-' ? -size : size
}
