import { lesser } from '../text/search.ts'
import { POWERS } from './long-floats.ts'
import { parseExponent } from './numbers.ts'

const MINUS = 0x2d
const ZERO = 0x30
const NINE = 0x39
const WORD = 2 ** 32
/** A word with this many digits after it still fits a float. */
const DIGITS_AT_ONCE = 6

/** The 128 bits of the decimal that was read last, in two's complement. The lowest word is the first. */
export const DECIMAL_WORDS = new Int32Array(new ArrayBuffer(16))

/** `digits` are negative for a negative number. */
function appendDigits(count: number, digits: number): void {
  for (let word = 0, carry = digits; word < 4; word++) {
    const sum = (DECIMAL_WORDS[word] >>> 0) * POWERS[count] + carry
    DECIMAL_WORDS[word] = sum
    carry = Math.floor(sum / WORD)
  }
}

/** Reads a number that `parseNumber` took, times ten to a `scale` that makes it whole, into `DECIMAL_WORDS`. */
export function readDecimal(bytes: Buffer, start: number, end: number, mark: number, scale: number): void {
  for (let word = 0; word < 4; word++) DECIMAL_WORDS[word] = 0
  const sign = bytes[start] === MINUS ? -1 : 1
  let pending = 0
  let count = 0
  let isPastMark = false
  let zeros = scale
  let at = start
  for (; at < end && bytes[at] <= NINE; at++) {
    const digit = bytes[at] - ZERO
    if (digit < 0) {
      isPastMark ||= bytes[at] === mark
      continue
    }
    if (isPastMark) zeros--
    pending = pending * 10 + digit
    if (++count < DIGITS_AT_ONCE) continue
    appendDigits(count, sign * pending)
    pending = count = 0
  }
  appendDigits(count, sign * pending)
  if (at < end) zeros += parseExponent(bytes, at + 1, end)
  for (; zeros > 0; zeros -= DIGITS_AT_ONCE) appendDigits(lesser(zeros, DIGITS_AT_ONCE), 0)
}
