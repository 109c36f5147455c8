import { NANOS_PER_SECOND, ROUNDED_UP_NANOS } from './calendar.ts'
import { EPOCH_SECONDS } from './messages.ts'
import { numberAt, WORD } from './runs.ts'

/** Some 140 million years, within which the arithmetic here is exact. */
const MAX_SECONDS = 2 ** 52

/**
 * Splits units since 1970 into ORC's two streams, with two words for each value in both. Gives the index of the first
 * value that is too far off, or -1.
 */
export function splitTimestamps(
  units: Int32Array,
  perSecond: number,
  seconds: Int32Array,
  fractions: Int32Array,
): number {
  const nanosPerUnit = NANOS_PER_SECOND / perSecond
  for (let at = 0; at < units.length; at += 2) {
    // The quotient is nearly right, and the low word gives its exact remainder.
    let second = Math.floor(numberAt(units, at) / perSecond)
    if (Math.abs(second) > MAX_SECONDS) return at / 2
    let rest = (units[at] - Math.imul(second, perSecond)) | 0
    for (; rest < 0; rest += perSecond) second--
    for (; rest >= perSecond; rest -= perSecond) second++
    let nanos = (rest * nanosPerUnit) | 0
    // Readers would take the second that ends 1969 for the next one. Like Arrow, count back from 1970 there.
    if (second < 0 && nanos >= ROUNDED_UP_NANOS && ++second === 0) nanos -= NANOS_PER_SECOND
    let zeros = 0
    if (nanos !== 0 && nanos % 100 === 0)
      for (nanos = (nanos / 100) | 0, zeros = 1; zeros < 7 && nanos % 10 === 0; zeros++)
        nanos = (nanos / 10) | 0
    seconds[at] = second - EPOCH_SECONDS
    seconds[at + 1] = Math.floor((second - EPOCH_SECONDS) / WORD)
    fractions[at] = (nanos << 3) | zeros
    fractions[at + 1] = nanos >> 29
  }
  return -1
}
