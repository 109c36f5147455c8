import { BEYOND_FLOAT, FRACTIONAL, parsed, VALUE } from './traits.ts'

/** Past this, the halves of a product could leave the range of normal floats. */
const MAX_SCALE = 280
const TENS = Float64Array.from({ length: MAX_SCALE + 1 }, (_, power) => Number(`1e${power}`))
/** What rounding took from each. */
const TENS_RESTS = TENS.map((ten, power) => Number(10n ** BigInt(power) - BigInt(ten)))
const INVERSES = TENS.map((ten) => 1 / ten)
/** The powers of ten that a float holds exactly, so that one multiplication or division rounds correctly. */
export const POWERS = TENS.slice(0, 23)
/** Below this, digits that were added up in a float are off by less than 32 bits. */
const MOST_DIGITS = 1e22
/** Every decimal of this many digits survives a float. */
export const FLOAT_DIGITS = 15
export const UNSURE = -1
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
 * A float keeps a number of many digits only if they are the fewest that read back the same, as programs print them.
 * This judges the digits from `start` to `end`, divided by ten to the `scale`, and makes no string. It gives their
 * traits of `FRACTIONAL` and `BEYOND_FLOAT`, and leaves the nearest float in `parsed`; or else it gives `UNSURE`.
 */
export function judgeLong(bytes: Buffer, start: number, end: number, scale: number): number {
  for (; scale > 0 && end > start && bytes[end - 1] === 0x30; end--) scale--
  let nearly = 0
  let low = 0
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 0x30
    // The mark, or a separator.
    if (digit < 0) continue
    nearly = nearly * 10 + digit
    low = (Math.imul(low, 10) + digit) | 0
  }
  if (nearly >= POWERS[FLOAT_DIGITS] || scale < 0 || scale >= POWERS.length)
    return judgeDigits(nearly, low, end > start ? bytes[end - 1] - 0x30 : 0, scale)
  parsed[VALUE] = nearly / POWERS[scale]
  return Number.isInteger(parsed[VALUE]) ? 0 : FRACTIONAL
}

/** The same for digits that have been read as one whole number: nearly, and exactly modulo 2 to the 32. */
export function judgeDigits(nearly: number, low: number, lastDigit: number, scale: number): number {
  if (lastDigit <= 0 || scale < 1 || scale > MAX_SCALE || nearly >= MOST_DIGITS) return UNSURE

  // From here on, distances are in units of the last digit.
  const power = TENS[scale]
  const estimate = nearly * INVERSES[scale]
  const rest = ((low - (nearly | 0)) | 0) - estimate * TENS_RESTS[scale]
  const remainder = nearly - estimate * power - productError(estimate, power) + rest
  const value = estimate + remainder * INVERSES[scale]
  const offset = (value - estimate) * power - remainder
  const distance = Math.abs(offset)

  const binade = powerOfTwoBelow(value)
  const halfGap = binade * 2 ** -53 * power
  // Floats are closer together just below a power of two.
  if (binade === value || distance >= 0.999 * halfGap) return UNSURE
  // `Math.min` would be a branch, and one that cannot be guessed.
  const toShorter = 5 - Math.abs(lastDigit + offset - 5)
  parsed[VALUE] = value
  if (distance < 0.4995 && toShorter > 1.001 * halfGap) return FRACTIONAL
  return distance > 0.5005 || toShorter < 0.999 * halfGap ? FRACTIONAL | BEYOND_FLOAT : UNSURE
}
