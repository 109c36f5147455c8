import { BEYOND_FLOAT, BEYOND_INT64, FRACTIONAL, parsed, VALUE } from './traits.ts'

/** Past this either way, a product could leave the range of normal floats. */
const MAX_SCALE = 250
/** From ten to the minus that, up. */
const TENS = Float64Array.from({ length: 2 * MAX_SCALE + 1 }, (_, place) => Number(`1e${place - MAX_SCALE}`))
/** The powers of ten that a float holds exactly, so that one multiplication or division rounds correctly. */
export const POWERS = TENS.slice(MAX_SCALE, MAX_SCALE + 23)
/** Digits after these cannot move a float further than the margins here allow. */
const ENOUGH_DIGITS = 1e20
/** Below this, digits that were added up in a float are off by less than 32 bits. */
const MOST_DIGITS = 1e22
const SURELY_PAST_INT64 = 9.3e18
/** Every decimal of this many digits survives a float. */
export const FLOAT_DIGITS = 15
/** Has every bit set, so that no trait added to it changes it. */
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

/** What rounding took from each of `TENS`. A small one's follows from its product with its inverse. */
const TENS_RESTS = new Float64Array(TENS.length)
for (let power = 1, exact = 10n; power <= MAX_SCALE; power++, exact *= 10n) {
  const [large, small] = [TENS[MAX_SCALE + power], TENS[MAX_SCALE - power]]
  const rest = (TENS_RESTS[MAX_SCALE + power] = Number(exact - BigInt(large)))
  TENS_RESTS[MAX_SCALE - power] = (1 - large * small - productError(large, small) - rest * small) * small
}

/**
 * A float keeps a number of many digits only if they are the fewest that read back the same, as programs print them.
 * This judges the digits from `start` to `end`, divided by ten to the `scale`, and makes no string. It gives
 * `FRACTIONAL`, `BEYOND_FLOAT` and `BEYOND_INT64` as they hold, with the nearest float in `parsed`; or else `UNSURE`.
 */
export function judgeLong(bytes: Buffer, start: number, end: number, scale: number): number {
  // The mark and separators come before the digits in ASCII.
  for (; end > start && bytes[end - 1] <= 0x30; end--) scale -= Number(bytes[end - 1] === 0x30)
  const isFraction = scale > 0 && end > start
  let nearly = 0
  let low = 0
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 0x30
    if (digit < 0) continue
    if (nearly >= ENOUGH_DIGITS) scale--
    else {
      nearly = nearly * 10 + digit
      low = (Math.imul(low, 10) + digit) | 0
    }
  }
  const isShort = nearly === 0 || (nearly < POWERS[FLOAT_DIGITS] && scale >= 0 && scale < POWERS.length)
  if (isShort) parsed[VALUE] = nearly && nearly / POWERS[scale]
  const fate = isShort ? 0 : judgeDigits(nearly, low, bytes[end - 1] - 0x30, scale)
  if (isFraction) return fate | FRACTIONAL
  return parsed[VALUE] > SURELY_PAST_INT64
    ? fate | BEYOND_INT64
    : Number.isSafeInteger(parsed[VALUE])
      ? fate
      : UNSURE
}

/**
 * For digits that have been read as one whole number: nearly, and exactly modulo 2 to the 32. It gives 0 or
 * `BEYOND_FLOAT`, with the nearest float in `parsed`; or else `UNSURE`.
 */
export function judgeDigits(nearly: number, low: number, lastDigit: number, scale: number): number {
  if (lastDigit === 0 || scale < -MAX_SCALE || scale > MAX_SCALE || nearly >= MOST_DIGITS) return UNSURE

  // From here on, distances are in units of the last digit.
  const power = TENS[MAX_SCALE + scale]
  const inverse = TENS[MAX_SCALE - scale]
  const estimate = nearly * inverse
  const rest = ((low - (nearly | 0)) | 0) - estimate * TENS_RESTS[MAX_SCALE + scale]
  const remainder = nearly - estimate * power - productError(estimate, power) + rest
  const value = estimate + remainder * inverse
  const offset = (value - estimate) * power - remainder
  const distance = Math.abs(offset)

  const binade = powerOfTwoBelow(value)
  const halfGap = binade * 2 ** -53 * power
  // Floats are closer together just below a power of two.
  if (binade === value || distance >= 0.999 * halfGap) return UNSURE
  // `Math.min` would be a branch, and one that cannot be guessed.
  const toShorter = 5 - Math.abs(lastDigit + offset - 5)
  parsed[VALUE] = value
  if (distance < 0.4995 && toShorter > 1.001 * halfGap) return 0
  return distance > 0.5005 || toShorter < 0.999 * halfGap ? BEYOND_FLOAT : UNSURE
}
