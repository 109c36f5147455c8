// Arithmetic on 128 bits of two's complement, as four words of which the lowest is the first.

import { lesser } from '../text/search.ts'
import { POWERS } from './long-floats.ts'

const WORD = 2 ** 32
/** A word with this many digits after it still fits a float. */
export const DIGITS_AT_ONCE = 6

/** `digits` are negative for a negative number. */
export function appendDigits(words: Int32Array, count: number, digits: number): void {
  for (let word = 0, carry = digits; word < 4; word++) {
    const sum = (words[word] >>> 0) * POWERS[count] + carry
    words[word] = sum
    carry = Math.floor(sum / WORD)
  }
}

export function appendZeros(words: Int32Array, count: number): void {
  for (let left = count; left > 0; left -= DIGITS_AT_ONCE)
    appendDigits(words, lesser(left, DIGITS_AT_ONCE), 0)
}
