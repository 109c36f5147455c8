// Digits are worked out four at a time, as the bytes of a word. Each writer gives the place after its text, and may
// run up to 8 bytes past it.

import { firstMarked, ZEROS } from '../text/search.ts'

/** For a number below 10,000. The first digit is the lowest byte, and each byte is 0 to 9. */
export function fourDigits(value: number): number {
  const hundreds = Math.imul(value, 5243) >> 19
  const pairs = hundreds | ((value - Math.imul(hundreds, 100)) << 16)
  const tens = (Math.imul(pairs, 103) >> 10) & 0x000f000f
  return tens | ((pairs - Math.imul(tens, 10)) << 8)
}

/** For a number below 100, as two characters. */
export function twoDigits(value: number): number {
  const tens = Math.imul(value, 103) >> 10
  return tens | ((value - Math.imul(tens, 10)) << 8) | 0x3030
}

function putLeading(view: DataView, at: number, value: number): number {
  const digits = fourDigits(value)
  const zeros = firstMarked(digits | (1 << 24))
  view.setInt32(at, (digits | ZEROS) >> (zeros << 3), true)
  return (at + 4 - zeros) | 0
}

/** For a number from 0 up to 2^31. */
export function putWhole(view: DataView, start: number, value: number): number {
  if (value < 10_000) return putLeading(view, start, value)
  const upper = (value / 10_000) | 0
  const top = (upper / 10_000) | 0
  let at = putLeading(view, start, top === 0 ? upper : top)
  if (top !== 0) {
    view.setInt32(at, fourDigits((upper - Math.imul(top, 10_000)) | 0) | ZEROS, true)
    at = (at + 4) | 0
  }
  view.setInt32(at, fourDigits((value - Math.imul(upper, 10_000)) | 0) | ZEROS, true)
  return (at + 4) | 0
}

/** A dot and up to six digits, with no zero at the end unless it is the only one. */
export function putMillionths(view: DataView, at: number, value: number): number {
  const upper = (value / 1000) | 0
  const first = fourDigits(upper)
  const second = fourDigits((value - Math.imul(upper, 1000)) | 0) >> 8
  view.setInt32(at, first | 0x3030302e, true)
  view.setInt32((at + 4) | 0, second | ZEROS, true)
  return (at + (second === 0 ? 4 - (Math.clz32(first | 0x100) >> 3) : 8 - (Math.clz32(second) >> 3))) | 0
}

/**
 * Gives -1 unless six decimals give the float back, as they do for prices and most measurements. No two numbers of
 * 15 digits are one float, so no other spelling is shorter.
 */
export function putUsualFloat(view: DataView, at: number, value: number): number {
  const size = Math.abs(value)
  if (!(size > 0 && size < 1e9)) return -1
  const whole = size | 0
  const millionths = ((size - whole) * 1e6 + 0.5) | 0
  if ((whole * 1e6 + millionths) / 1e6 !== size) return -1
  view.setUint8(at, 0x2d)
  return putMillionths(view, putWhole(view, value < 0 ? at + 1 : at, whole), millionths)
}
