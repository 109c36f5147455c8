import type { Sink } from '../../text/sink.ts'
import { fromZigzag } from './protobuf.ts'
import { DELTA, DIRECT, MAX_RUN, MIN_REPEAT, PATCHED_BASE, WIDTH_CODES, WORD } from './runs.ts'

// Version 2 of the encoding, a block of values at a time. `sign` is 1 for zigzag values, else 0.

/** `step` words for each value, of which the first two count. A single word is signed. */
export interface Integers {
  words: Int32Array
  step: number
}

const MAX_SHORT_REPEAT = 10
/** A repeat breaks a run in two, which pays once it saves this many bits. */
const BREAK_BITS = 128
/** A list holds 31, and a long gap takes up to two. */
const MAX_PATCHES = 29
const MAX_GAP = 255
const MAX_PATCH_WIDTH = 40
/** Sums and differences of values under this are exact as floats. */
const EXACT = 2 ** 51
/** More than the runs of a block can take. */
const MAX_BLOCK_BYTES = 16 * MAX_RUN

/** The widths that the specification recommends, by the bits needed. They keep bytes whole for the codec. */
const ALIGNED = Uint8Array.from({ length: 65 }, (_, bits) =>
  bits <= 2 ? Math.max(1, bits) : bits <= 4 ? 4 : (bits + 7) & ~7,
)
const LIMITS = Float64Array.from({ length: 65 }, (_, bits) => 2 ** bits)

/** The block's values as they are stored, and as floats that differ as they do. */
const LOW = new Int32Array(MAX_RUN)
const HIGH = new Int32Array(MAX_RUN)
const RELATIVE = new Float64Array(MAX_RUN)
/** Differences, ready for packing. */
const PART_LOW = new Int32Array(MAX_RUN)
const PART_HIGH = new Int32Array(MAX_RUN)
const PATCHES = new Float64Array(MAX_PATCHES + 2)

function bitsOf(low: number, high: number): number {
  return high === 0 ? 32 - Math.clz32(low) : 64 - Math.clz32(high)
}

function widthOf(value: number): number {
  return ALIGNED[bitsOf(value | 0, (value / WORD) | 0)]
}

function setPart(index: number, value: number): void {
  PART_LOW[index] = value
  PART_HIGH[index] = value / WORD
}

function pack(
  sink: Sink,
  low: Int32Array,
  high: Int32Array,
  start: number,
  end: number,
  width: number,
): void {
  const { view } = sink
  const size = width >> 3
  let to = sink.length
  if (width < 8)
    for (let index = start; index < end; to++) {
      let byte = 0
      for (let shift = 8 - width; shift >= 0 && index < end; shift -= width)
        byte |= (low[index++] & ~(-1 << width)) << shift
      view.setInt8(to, byte)
    }
  else if (width <= 32)
    for (let index = start; index < end; index++, to += size) view.setInt32(to, low[index] << (32 - width))
  else
    for (let index = start; index < end; index++, to += size) {
      view.setInt32(to, high[index] << (64 - width))
      view.setInt32(to + size - 4, low[index])
    }
  sink.length = to
}

function putHeader(sink: Sink, kind: number, width: number, count: number): void {
  sink.view.setUint16(sink.length, (kind << 14) | (WIDTH_CODES[width] << 9) | (count - 1))
  sink.length += 2
}

function putVarint(sink: Sink, low: number, high: number): void {
  for (; high !== 0 || low >>> 7 !== 0; high >>>= 7) {
    sink.bytes[sink.length++] = low | 0x80
    low = (low >>> 7) | (high << 25)
  }
  sink.bytes[sink.length++] = low
}

/** With a width of 0, every step is as long as the first. */
function putDelta(sink: Sink, start: number, end: number, step: number, width: number): void {
  putHeader(sink, DELTA, width, end - start)
  putVarint(sink, LOW[start], HIGH[start])
  const zigzag = step < 0 ? -2 * step - 1 : 2 * step
  putVarint(sink, zigzag | 0, (zigzag / WORD) | 0)
  if (width === 0) return
  for (let index = start + 2; index < end; index++)
    setPart(index, Math.abs(RELATIVE[index] - RELATIVE[index - 1]))
  pack(sink, PART_LOW, PART_HIGH, start + 2, end, width)
}

function putDirect(sink: Sink, start: number, end: number, width: number): void {
  putHeader(sink, DIRECT, width, end - start)
  pack(sink, LOW, HIGH, start, end, width)
}

function putRepeat(sink: Sink, start: number, end: number): void {
  const count = end - start
  if (count > MAX_SHORT_REPEAT) return putDelta(sink, start, end, 0, 0)
  const width = Math.max(8, ALIGNED[bitsOf(LOW[start], HIGH[start])])
  if (count < MIN_REPEAT) return putDirect(sink, start, end, width)
  sink.bytes[sink.length++] = (width - 8) | (count - MIN_REPEAT)
  pack(sink, LOW, HIGH, start, start + 1, width)
}

/** Writes values that only rise or only fall, if their steps are narrower than `width`. */
function tryDelta(sink: Sink, start: number, end: number, width: number): boolean {
  let second = start + 1
  while (second < end - 1 && RELATIVE[second] === RELATIVE[start]) second++
  const first = RELATIVE[second] - RELATIVE[start]
  const direction = first < 0 ? -1 : 1
  let largest = 0
  let isEven = true
  for (let index = second + 1; index < end; index++) {
    const step = (RELATIVE[index] - RELATIVE[index - 1]) * direction
    if (step < 0) return false
    if (step > largest) largest = step
    if (step !== first * direction) isEven = false
  }
  const stepWidth = isEven ? 0 : Math.max(2, widthOf(largest))
  if (stepWidth >= width) return false
  // The first step gives the direction, so it may not be 0.
  if (second - 1 > start) putRepeat(sink, start, second - 1)
  putDelta(sink, second - 1, end, first, stepWidth)
  return true
}

function hasFewPatches(start: number, end: number, limit: number): boolean {
  let left = Math.min(MAX_PATCHES, (end - start) >> 4)
  for (let index = start; index < end; index++) if (RELATIVE[index] >= limit && --left < 0) return false
  return true
}

/** Writes each value's distance from the least, with the top bits of a few outliers apart, if that saves enough. */
function tryPatched(sink: Sink, start: number, end: number, directWidth: number, sign: number): boolean {
  let least = start
  let min = RELATIVE[start]
  let max = min
  for (let index = start + 1; index < end; index++) {
    const value = RELATIVE[index]
    if (value > max) max = value
    if (value < min) {
      min = value
      least = index
    }
  }
  let width = widthOf(max - min)
  while (width > 8 && hasFewPatches(start, end, min + LIMITS[width - 8])) width -= 8
  const limit = LIMITS[width]
  const patchWidth = Math.max(8, widthOf(Math.floor((max - min) / limit)))
  if ((directWidth - width) * (end - start) < 4 * BREAK_BITS || patchWidth > MAX_PATCH_WIDTH) return false

  // The base is a sign bit and a magnitude.
  const stored = (BigInt(HIGH[least] >>> 0) << 32n) | BigInt(LOW[least] >>> 0)
  const base = sign ? fromZigzag(stored) : stored
  const magnitude = base < 0n ? -base : base
  const baseBytes = (magnitude.toString(2).length >> 3) + 1
  if (baseBytes > 8) return false

  let patchCount = 0
  for (let index = start, last = start; index < end; index++) {
    const value = RELATIVE[index] - min
    setPart(index, value)
    if (value < limit) continue
    for (; index - last > MAX_GAP; last += MAX_GAP) PATCHES[patchCount++] = MAX_GAP * LIMITS[patchWidth]
    PATCHES[patchCount++] = (index - last) * LIMITS[patchWidth] + Math.floor(value / limit)
    last = index
  }
  // Readers refuse an empty list, so one patch changes nothing.
  if (patchCount === 0) PATCHES[patchCount++] = 0

  putHeader(sink, PATCHED_BASE, width, end - start)
  sink.view.setUint16(
    sink.length,
    ((baseBytes - 1) << 13) | (WIDTH_CODES[patchWidth] << 8) | (7 << 5) | patchCount,
  )
  sink.view.setBigUint64(
    sink.length + 2,
    (magnitude << BigInt(64 - 8 * baseBytes)) | (base < 0n ? 1n << 63n : 0n),
  )
  sink.length += 2 + baseBytes
  pack(sink, PART_LOW, PART_HIGH, start, end, width)
  for (let index = 0; index < patchCount; index++) setPart(index, PATCHES[index])
  pack(sink, PART_LOW, PART_HIGH, 0, patchCount, patchWidth + 8)
  return true
}

function storedWidth(start: number, end: number): number {
  let low = 0
  let high = 0
  for (let index = start; index < end; index++) {
    low |= LOW[index]
    high |= HIGH[index]
  }
  return ALIGNED[bitsOf(low, high)]
}

/** Fills `RELATIVE`. False if the values lie too far apart for it. */
function relate({ words, step }: Integers, start: number, count: number, width: number): boolean {
  const first = start * step
  if (width < 32 || step === 1) {
    for (let index = 0; index < count; index++) RELATIVE[index] = words[first + index * step]
    return true
  }
  for (let index = 0, at = first; index < count; index++, at += step) {
    RELATIVE[index] = (words[at + 1] - words[first + 1]) * WORD + ((words[at] >>> 0) - (words[first] >>> 0))
    if (Math.abs(RELATIVE[index]) >= EXACT) return false
  }
  return true
}

function putMixed(
  sink: Sink,
  start: number,
  end: number,
  width: number,
  sign: number,
  isRelated: boolean,
): void {
  if (isRelated && (end - start) * width > BREAK_BITS) {
    if (tryDelta(sink, start, end, width)) return
    if (width > 8 && tryPatched(sink, start, end, width, sign)) return
  }
  putDirect(sink, start, end, width)
}

/** Gives the width of the widest. */
function load({ words, step }: Integers, start: number, count: number, sign: number): number {
  const isWide = step > 1
  const mask = (0 - sign) | 0
  let anyLow = 0
  let anyHigh = 0
  for (let index = 0, at = start * step; index < count; index++, at = (at + step) | 0) {
    const low = words[at]
    const high = isWide ? words[(at + 1) | 0] : low >> 31
    const flip = (high >> 31) & mask
    anyLow |= LOW[index] = (low << sign) ^ flip
    anyHigh |= HIGH[index] = ((high << sign) | ((low >>> 31) & sign)) ^ flip
  }
  return ALIGNED[bitsOf(anyLow, anyHigh)]
}

function isSame(one: number, other: number): boolean {
  return ((LOW[one] ^ LOW[other]) | (HIGH[one] ^ HIGH[other])) === 0
}

function putBlock(sink: Sink, count: number, width: number, sign: number, isRelated: boolean): void {
  const shortest = Math.max(MIN_REPEAT, Math.ceil(BREAK_BITS / width))
  // A repeat that is long enough covers two of these probes.
  const reach = shortest >> 1
  let written = 0
  for (let probe = 0; probe + reach < count; probe += reach) {
    if (!isSame(probe, probe + reach)) continue
    let start = probe
    let end = probe + 1
    while (end < count && isSame(end, probe)) end++
    while (start > written && isSame(start - 1, probe)) start--
    if (end - start < shortest && end - start < count) continue
    if (start > written) putMixed(sink, written, start, storedWidth(written, start), sign, isRelated)
    putRepeat(sink, start, end)
    written = end
    probe = end - reach
  }
  if (written < count)
    putMixed(sink, written, count, written ? storedWidth(written, count) : width, sign, isRelated)
}

export function writeIntegers(
  sink: Sink,
  integers: Integers,
  start: number,
  end: number,
  isSigned: boolean,
): void {
  const sign = isSigned ? 1 : 0
  for (let at = start; at < end; at += MAX_RUN) {
    const count = Math.min(MAX_RUN, end - at)
    sink.reserve(MAX_BLOCK_BYTES)
    const width = load(integers, at, count, sign)
    // Values of a byte or less are left to the codec, unless they repeat.
    putBlock(sink, count, width, sign, width > 8 && relate(integers, at, count, width))
  }
}

/** Zigzag varints of two or four words each, as decimals have them. */
export function writeVarints(sink: Sink, { words, step }: Integers, start: number, end: number): void {
  sink.reserve(5 * step * (end - start))
  const { bytes } = sink
  let to = sink.length
  for (let at = start * step; at < end * step; at += step) {
    const flip = words[at + step - 1] >> 31
    const third = step === 4 ? words[at + 2] : flip
    const fourth = step === 4 ? words[at + 3] : flip
    let first = (words[at] << 1) ^ flip
    let second = ((words[at + 1] << 1) | (words[at] >>> 31)) ^ flip
    let upper = ((third << 1) | (words[at + 1] >>> 31)) ^ flip
    let top = ((fourth << 1) | (third >>> 31)) ^ flip
    for (; ((first >>> 7) | second | upper | top) !== 0; top >>>= 7) {
      bytes[to++] = first | 0x80
      first = (first >>> 7) | (second << 25)
      second = (second >>> 7) | (upper << 25)
      upper = (upper >>> 7) | (top << 25)
    }
    bytes[to++] = first
  }
  sink.length = to
}
