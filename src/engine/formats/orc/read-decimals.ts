import { appendZeros } from '../../columns/wide-integers.ts'
import { decimalText } from '../../text/decimal.ts'
import { isLongDecimal, SHORT_DECIMAL_DIGITS } from '../../vectors/vector.ts'
import type { Input } from './input.ts'
import { fromZigzag, joinVarint } from './protobuf.ts'
import { readIntegers } from './read-integers.ts'
import { asLongs, asTexts, type ValueReader } from './read-values.ts'
import { WORD } from './runs.ts'
import { type Column, MAX_DIGITS } from './schema.ts'
import type { StripeStreams } from './stripe.ts'

/** Hive 0.11 set no limit. This is over 250 digits. */
const MAX_VARINT_BYTES = 128
const MAX_SCALE = 256
/** So many bytes of a varint fit four words. */
const WORDS_BYTES = 18
const POWERS = Float64Array.from({ length: MAX_DIGITS + 1 }, (_, digits) => 10 ** digits)
const WORDS = new Int32Array(5)

/** A stored value's scale may be negative. */
export function storedText(digits: bigint, scale: number): string {
  return decimalText(digits * 10n ** BigInt(Math.max(0, -scale)), Math.max(0, scale))
}

/** The next value's digits, which have this scale. */
export function readDigits(input: Input, scale: number): bigint {
  input.fill(MAX_VARINT_BYTES)
  let length = 1
  while (input.bytes[input.at + length - 1] >= 0x80) length++
  if (length > MAX_VARINT_BYTES || Math.abs(scale) > MAX_SCALE) throw new Error('a decimal is malformed')
  return fromZigzag(joinVarint(input.bytes.subarray(input.advance(length), input.at)))
}

/** Puts the next value, with `zeros` more digits, into `WORDS`. Takes nothing unless it is clearly under `limit`. */
function readWords(input: Input, zeros: number, limit: number): boolean {
  if (zeros < 0 || zeros > MAX_DIGITS) return false
  input.fill(WORDS_BYTES)
  const { bytes, at } = input
  WORDS[0] = WORDS[1] = WORDS[2] = WORDS[3] = 0
  let length = 0
  for (let bit = 0, byte = 0x80; byte >= 0x80; bit += 7) {
    if (length === WORDS_BYTES) return false
    byte = bytes[at + length++]
    WORDS[bit >> 5] |= (byte & 0x7f) << bit
    if ((bit & 31) > 25) WORDS[(bit >> 5) + 1] = (byte & 0x7f) >> (32 - (bit & 31))
  }
  const zigzag =
    (((WORDS[3] >>> 0) * WORD + (WORDS[2] >>> 0)) * WORD + (WORDS[1] >>> 0)) * WORD + (WORDS[0] >>> 0)
  if ((zigzag + 1) * POWERS[zeros] > 1.999 * limit) return false
  input.advance(length)
  const flip = -(WORDS[0] & 1)
  for (let word = 0; word < 4; word++) WORDS[word] = ((WORDS[word] >>> 1) | (WORDS[word + 1] << 31)) ^ flip
  appendZeros(WORDS, zeros)
  return true
}

function rescaled(digits: bigint, from: number, precision: number, scale: number): bigint {
  const [scaled, divisor] = [
    digits * 10n ** BigInt(Math.max(0, scale - from)),
    10n ** BigInt(Math.max(0, from - scale)),
  ]
  const value = scaled / divisor
  if (scaled % divisor === 0n && (value < 0n ? -value : value) < 10n ** BigInt(precision)) return value
  throw new Error(`${storedText(digits, from)} does not fit its type, decimal(${precision},${scale})`)
}

/** Whether the digits are a stream of integers, with no scales beside them. */
export function isDecimalRuns({ traits }: StripeStreams, { leaf, isOpen }: Column): boolean {
  return traits.hasDecimalRuns && !isOpen && leaf.kind === 'decimal' && leaf.precision <= SHORT_DECIMAL_DIGITS
}

export function decimalReader(stripe: StripeStreams, column: Column): ValueReader {
  const { leaf } = column
  const input = stripe.input(column, 'data')
  if (isDecimalRuns(stripe, column)) {
    const stream = { input, isSigned: true, isVersion2: true }
    return (count, room) => ({ values: asLongs(readIntegers(stream, count, 2, room)) })
  }
  const scaleStream = stripe.integers(column, 'secondary', true)
  return (count, room) => {
    const scales = readIntegers(scaleStream, count, 1, room)
    if (leaf.kind !== 'decimal')
      return asTexts(count, room, (index) => storedText(readDigits(input, scales[index]), scales[index]))
    const { precision, scale } = leaf
    const step = isLongDecimal(leaf) ? 4 : 2
    const words = room.take(Int32Array, count * step)
    const values = asLongs(words)
    for (let index = 0; index < count; index++) {
      if (readWords(input, scale - scales[index], POWERS[precision])) {
        for (let word = 0; word < step; word++) words[index * step + word] = WORDS[word]
        continue
      }
      const value = rescaled(readDigits(input, scales[index]), scales[index], precision, scale)
      values.set(step === 4 ? [value, value >> 64n] : [value], (index * step) / 2)
    }
    return { values }
  }
}
