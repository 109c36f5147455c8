import { parsed, VALUE } from './traits.ts'

/** The powers of ten that a float holds exactly, so that one multiplication or division rounds correctly. */
export const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))
const INVERSES = POWERS.map((power) => 1 / power)
/** Multiplying by this splits a float into two halves whose products are exact (Veltkamp). */
const SPLITTER = 2 ** 27 + 1

/** The greatest one that is not above a positive float (Rump). */
function powerOfTwoBelow(value: number): number {
  const scaled = value * (2 ** 52 + 1)
  return scaled - (1 - 2 ** -53) * scaled
}

/** What rounding took from the product of two floats (Dekker). */
function productError(a: number, b: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a)
  const bHigh = b * SPLITTER - (b * SPLITTER - b)
  const aLow = a - aHigh
  const bLow = b - bHigh
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow
}

/**
 * Programs print floats with up to 17 digits: the fewest that read back the same. This proves that the digits from
 * `start` to `end`, divided by ten to the `scale`, are such a print, and then leaves the float in `parsed`. It makes
 * no string. False means only that it is not sure.
 */
export function isShortestFloat(bytes: Buffer, start: number, end: number, scale: number): boolean {
  let high = 0
  let low = 0
  let lowDigits = 0
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 0x30
    // The mark, or a separator.
    if (digit < 0) continue
    if (high < 1e8) high = (high * 10 + digit) | 0
    else if (++lowDigits > 8) return false
    else low = (low * 10 + digit) | 0
  }
  const upper = high * POWERS[lowDigits]
  const digits = upper + low
  return isShortestFloatOf(digits, upper - digits + low, low % 10, scale)
}

/** The same for digits that have been read, and as a whole number are exactly `digits` plus `rest`. */
export function isShortestFloatOf(digits: number, rest: number, lastDigit: number, scale: number): boolean {
  if (lastDigit === 0 || scale < 1 || scale >= POWERS.length) return false

  // From here on, distances are in units of the last digit.
  const power = POWERS[scale]
  const estimate = digits * INVERSES[scale]
  const remainder = digits - estimate * power - productError(estimate, power) + rest
  const value = estimate + remainder * INVERSES[scale]
  const offset = (value - estimate) * power - remainder

  const binade = powerOfTwoBelow(value)
  // Floats are closer together just below a power of two.
  if (binade === value) return false
  const halfGap = binade * 2 ** -53 * power
  // `Math.min` would be a branch, and one that cannot be guessed.
  const toShorter = 5 - Math.abs(lastDigit + offset - 5)
  parsed[VALUE] = value
  return Math.abs(offset) < 0.4995 && Math.abs(offset) < 0.999 * halfGap && toShorter > 1.001 * halfGap
}
