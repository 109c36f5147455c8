import { parseExponent } from './numbers.ts'
import { appendDigits, appendZeros, DIGITS_AT_ONCE } from './wide-integers.ts'

const MINUS = 0x2d
const ZERO = 0x30
const NINE = 0x39

/** The 128 bits of the decimal that was read last, in two's complement. The lowest word is the first. */
export const DECIMAL_WORDS = new Int32Array(new ArrayBuffer(16))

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
    appendDigits(DECIMAL_WORDS, count, sign * pending)
    pending = count = 0
  }
  appendDigits(DECIMAL_WORDS, count, sign * pending)
  if (at < end) zeros += parseExponent(bytes, at + 1, end)
  appendZeros(DECIMAL_WORDS, zeros)
}
