import type { Input } from './input.ts'
import type { Room } from './room.ts'
import { DELTA, DIRECT, MAX_RUN, MIN_REPEAT, SHORT_REPEAT, WIDTH_CODES, WIDTHS } from './runs.ts'

// A run is written to `output` from word `to` on, each value as a low and a high word. With a `step` of 1, the next
// value overwrites the high word. `sign` is 1 for zigzag values, else 0.

const MAX_RUN_BYTES = 8 * MAX_RUN + 512
const MAX_PATCHES = 32
/** The longest run takes four bytes at least. */
const MOST_PER_BYTE = MAX_RUN / 4
/** A value this narrow lies within one unaligned word. */
const NARROW_BITS = 25
const MALFORMED = 'a run of integers is malformed'

/** Unpacked values, then a run's patches, then one single value. */
const LOW = new Int32Array(MAX_RUN + MAX_PATCHES + 1)
const HIGH = new Int32Array(LOW.length)
const SINGLE = MAX_RUN + MAX_PATCHES

export interface IntegerStream {
  input: Input
  isVersion2: boolean
  isSigned: boolean
}

function keepSingle(low: number, high: number, sign: number): void {
  const flip = -(low & sign)
  LOW[SINGLE] = ((low >>> sign) | ((high & sign) << 31)) ^ flip
  HIGH[SINGLE] = (high >>> sign) ^ flip
}

function readVarint(input: Input, sign: number): void {
  const { bytes, at } = input
  let low = 0
  let high = 0
  let length = 0
  for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
    if (shift > 63) throw new Error(MALFORMED)
    byte = bytes[at + length++]
    if (shift < 32) low |= (byte & 0x7f) << shift
    if (shift === 28) high = (byte & 0x7f) >> 4
    else if (shift > 32) high |= (byte & 0x7f) << (shift - 32)
  }
  input.advance(length)
  keepSingle(low, high, sign)
}

/** Into `LOW` and `HIGH`, from `first` on. */
function unpack(input: Input, width: number, count: number, first: number): void {
  const { view } = input
  const start = input.advance((width * count + 7) >> 3)
  const end = first + count
  if (width <= 32)
    for (let index = first, bit = 0; index < end; index++, bit += width) {
      const at = start + (bit >> 3)
      const word = (view.getInt32(at) << (bit & 7)) | (view.getUint8(at + 4) >> (8 - (bit & 7)))
      LOW[index] = word >>> (32 - width)
      HIGH[index] = 0
    }
  else
    for (let index = first, at = start; index < end; index++) {
      HIGH[index] = view.getInt32(at) >>> (64 - width)
      at += width >> 3
      LOW[index] = view.getInt32(at - 4)
    }
}

function carryOf(left: number, right: number, sum: number): number {
  return ((left & right) | ((left | right) & ~sum)) >>> 31
}

/** Starts at the single value. */
function putSequence(
  output: Int32Array,
  to: number,
  step: number,
  count: number,
  deltaLow: number,
  deltaHigh: number,
): void {
  let low = LOW[SINGLE]
  let high = HIGH[SINGLE]
  for (const end = to + count * step; to < end; to += step) {
    output[to] = low
    output[to + 1] = high
    const sum = (low + deltaLow) | 0
    high = (high + deltaHigh + carryOf(low, deltaLow, sum)) | 0
    low = sum
  }
}

function readVersion1(input: Input, output: Int32Array, to: number, step: number, sign: number): number {
  const header = input.view.getInt8(input.advance(1))
  if (header >= 0) {
    const delta = input.view.getInt8(input.advance(1))
    readVarint(input, sign)
    putSequence(output, to, step, header + MIN_REPEAT, delta, delta >> 31)
    return header + MIN_REPEAT
  }
  for (const end = to - header * step; to < end; to += step) {
    readVarint(input, sign)
    output[to] = LOW[SINGLE]
    output[to + 1] = HIGH[SINGLE]
  }
  return -header
}

function readDirect(
  input: Input,
  output: Int32Array,
  to: number,
  step: number,
  sign: number,
  width: number,
  count: number,
): void {
  if (width > NARROW_BITS) {
    unpack(input, width, count, 0)
    for (let index = 0; index < count; index++, to += step) {
      keepSingle(LOW[index], HIGH[index], sign)
      output[to] = LOW[SINGLE]
      output[to + 1] = HIGH[SINGLE]
    }
    return
  }
  const { view } = input
  const start = input.advance((width * count + 7) >> 3)
  const drop = 32 - width
  const bits = width * count
  for (let bit = 0; bit < bits; bit = (bit + width) | 0, to = (to + step) | 0) {
    const stored = (view.getInt32((start + (bit >> 3)) | 0) << (bit & 7)) >>> drop
    const flip = -(stored & sign) | 0
    output[to] = (stored >>> sign) ^ flip
    output[(to + 1) | 0] = flip
  }
}

function readDelta(
  input: Input,
  output: Int32Array,
  to: number,
  step: number,
  sign: number,
  width: number,
  count: number,
): void {
  readVarint(input, sign)
  let low = LOW[SINGLE]
  let high = HIGH[SINGLE]
  readVarint(input, 1)
  const deltaLow = LOW[SINGLE]
  const deltaHigh = HIGH[SINGLE]
  LOW[SINGLE] = low
  HIGH[SINGLE] = high
  putSequence(output, to, step, width === 0 ? count : 2, deltaLow, deltaHigh)
  if (width === 0) return
  if (count < 2) throw new Error(MALFORMED)
  unpack(input, width, count - 2, 0)
  // A falling sequence rises once its bits are flipped.
  const flip = deltaHigh >> 31
  low = output[to + step] ^ flip
  high = output[to + step + 1] ^ flip
  for (let index = 0, at = to + 2 * step; index < count - 2; index++, at += step) {
    const sum = (low + LOW[index]) | 0
    high = (high + HIGH[index] + carryOf(low, LOW[index], sum)) | 0
    low = sum
    output[at] = low ^ flip
    output[at + 1] = high ^ flip
  }
}

function applyPatches(patchCount: number, patchWidth: number, width: number, count: number): void {
  for (let entry = MAX_RUN, index = 0; entry < MAX_RUN + patchCount; entry++) {
    let low = LOW[entry]
    let high = HIGH[entry]
    if (patchWidth < 32) {
      index += ((low >>> patchWidth) | (high << (32 - patchWidth))) & 0xff
      low &= ~(-1 << patchWidth)
      high = 0
    } else {
      index += (high >>> (patchWidth - 32)) & 0xff
      high &= ~(-1 << (patchWidth - 32))
    }
    if (index >= count) throw new Error(MALFORMED)
    if (width < 32) {
      LOW[index] |= low << width
      HIGH[index] |= (high << width) | (low >>> (32 - width))
    } else if (width < 64) HIGH[index] |= low << (width - 32)
  }
}

function readPatched(
  input: Input,
  output: Int32Array,
  to: number,
  step: number,
  width: number,
  count: number,
): void {
  const header = input.view.getUint16(input.advance(2))
  const baseBits = ((header >> 13) + 1) * 8
  const patchWidth = WIDTHS[(header >> 8) & 31]
  const entryBits = patchWidth + ((header >> 5) & 7) + 1
  if (entryBits > 64) throw new Error(MALFORMED)

  // The base has a sign bit, then its magnitude.
  const isNegative = input.bytes[input.at] >= 0x80
  unpack(input, baseBits, 1, SINGLE)
  let baseLow = LOW[SINGLE]
  let baseHigh = HIGH[SINGLE]
  if (isNegative) {
    if (baseBits > 32) baseHigh ^= 1 << (baseBits - 33)
    else baseLow ^= 1 << (baseBits - 1)
    baseHigh = (~baseHigh + (baseLow === 0 ? 1 : 0)) | 0
    baseLow = (~baseLow + 1) | 0
  }

  unpack(input, width, count, 0)
  unpack(input, WIDTHS[WIDTH_CODES[entryBits]], header & 31, MAX_RUN)
  applyPatches(header & 31, patchWidth, width, count)
  for (let index = 0; index < count; index++, to += step) {
    const sum = (LOW[index] + baseLow) | 0
    output[to] = sum
    output[to + 1] = HIGH[index] + baseHigh + carryOf(LOW[index], baseLow, sum)
  }
}

function readVersion2(input: Input, output: Int32Array, to: number, step: number, sign: number): number {
  const header = input.bytes[input.advance(1)]
  const kind = header >> 6
  if (kind === SHORT_REPEAT) {
    const count = (header & 7) + MIN_REPEAT
    unpack(input, ((header >> 3) + 1) * 8, 1, SINGLE)
    keepSingle(LOW[SINGLE], HIGH[SINGLE], sign)
    putSequence(output, to, step, count, 0, 0)
    return count
  }
  const code = (header >> 1) & 31
  const count = (((header & 1) << 8) | input.bytes[input.advance(1)]) + 1
  if (kind === DIRECT) readDirect(input, output, to, step, sign, WIDTHS[code], count)
  else if (kind === DELTA) readDelta(input, output, to, step, sign, code && WIDTHS[code], count)
  else readPatched(input, output, to, step, WIDTHS[code], count)
  return count
}

const OVERRUN_WORDS = 2 * MAX_RUN + 2

/** `step` words for each value. */
export function readIntegers(stream: IntegerStream, count: number, step: 1 | 2, room: Room): Int32Array {
  const { input, isVersion2 } = stream
  const sign = stream.isSigned ? 1 : 0
  input.expect(count / MOST_PER_BYTE)
  const output = room.take(Int32Array, count * step, OVERRUN_WORDS)
  for (let filled = 0; filled < count;) {
    input.fill(MAX_RUN_BYTES)
    const { at, taken } = input
    const length = isVersion2
      ? readVersion2(input, output, filled * step, step, sign)
      : readVersion1(input, output, filled * step, step, sign)
    if (taken > 0) {
      output.copyWithin(0, taken * step, length * step)
      input.taken = Math.max(0, taken - length)
    }
    filled += Math.max(0, length - taken)
    if (filled > count) {
      input.at = at
      input.taken = length - (filled - count)
    }
  }
  return output.subarray(0, count * step)
}

/** Goes through a whole stream, two words for each value, until `test` holds for a run. */
export function someRun(stream: IntegerStream, test: (words: Int32Array, count: number) => boolean): boolean {
  const { input, isVersion2, isSigned } = stream
  const words = new Int32Array(OVERRUN_WORDS)
  while (input.hasMore) {
    input.fill(MAX_RUN_BYTES)
    if (test(words, (isVersion2 ? readVersion2 : readVersion1)(input, words, 0, 2, Number(isSigned))))
      return true
  }
  return false
}
