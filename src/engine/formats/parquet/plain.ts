import type { Statistics } from 'hyparquet'
import type { Typed } from '../../columns/typed.ts'
import { inRuns } from '../../columns/runs.ts'
import type { Sink } from '../../text/sink.ts'
import type { Leaf } from './schema.ts'

// Each writer appends the given entries, at least one, in Parquet's plain encoding, and gives their bounds.

export type Bounds = Pick<Statistics, 'min_value' | 'max_value'>

type Numbers = Pick<Typed, 'exact' | 'lowBits'> & { numbers: Float64Array }

/** Values on their way to the bytes from `start` on. */
interface Writing extends Numbers {
  view: DataView
  start: number
  size: number
  entries: Int32Array
  /** The least and the greatest so far, of those that are written as bigints. */
  longs: bigint[]
}

/** The same of the others. For numbers that `lowBits` completes, these are high halves, and the low ones follow. */
const range = new Float64Array(16)

/** A NaN stays. */
function widenRange(value: number): void {
  if (value >= range[0] && value <= range[1]) return
  range[0] = Math.min(range[0], value)
  range[1] = Math.max(range[1], value)
}

function putFloats({ view, start, numbers, entries }: Writing, from: number, to: number): void {
  for (let index = from; index < to; index++) {
    const value = numbers[entries[index]]
    view.setFloat64((start + (index << 3)) | 0, value, true)
    widenRange(value)
  }
}

function writeFloats(writing: Writing): Bounds {
  inRuns(writing.entries.length, putFloats, writing)
  const [least, most] = range
  // Readers disagree on where NaN sorts, so a chunk with one states no bounds.
  return Number.isNaN(least) ? {} : { min_value: least === 0 ? -0 : least, max_value: most + 0 }
}

function putLongs({ view, start, numbers, lowBits, entries }: Writing, from: number, to: number): void {
  for (let index = from; index < to; index++) {
    const value = numbers[entries[index]]
    const low = (Math.abs(value) < 2 ** 53 ? value : lowBits![entries[index]]) >>> 0
    const high = Math.round((value - low) / 2 ** 32)
    view.setInt32(start + index * 8, low | 0, true)
    view.setInt32(start + index * 8 + 4, high | 0, true)
    if (high < range[0] || (high === range[0] && low < range[2])) {
      range[0] = high
      range[2] = low
    }
    if (high > range[1] || (high === range[1] && low > range[3])) {
      range[1] = high
      range[3] = low
    }
  }
}

/** For the numbers that `lowBits` completes. */
function writeLongs(writing: Writing): Bounds {
  inRuns(writing.entries.length, putLongs, writing)
  const joined = (at: number): bigint => (BigInt(range[at]) << 32n) + BigInt(range[at + 2])
  return { min_value: joined(0), max_value: joined(1) }
}

function putIntegers(writing: Writing, from: number, to: number): void {
  const { view, start, size, numbers, exact, entries, longs } = writing
  for (let index = from, at = start + from * size; index < to; index++, at += size) {
    const value = numbers[entries[index]]
    if (size < 16 && Number.isSafeInteger(value)) {
      view.setInt32(at, value | 0, true)
      if (size === 8) view.setInt32(at + 4, Math.floor(value / 2 ** 32) | 0, true)
      widenRange(value)
      continue
    }
    const long = exact(entries[index])
    // Unlike every other number in Parquet, a long decimal is big-endian.
    if (size === 16) view.setBigInt64(at, long >> 64n)
    view.setBigInt64(at + size - 8, long, size === 8)
    if (longs.length === 0) longs.push(long, long)
    if (long < longs[0]) longs[0] = long
    if (long > longs[1]) longs[1] = long
  }
}

function writeIntegers(writing: Writing): Bounds {
  inRuns(writing.entries.length, putIntegers, writing)
  const [least, most] = range
  const [leastLong = least, mostLong = most] = writing.longs
  const bound = (value: bigint | number): bigint | number => (writing.size === 4 ? value : BigInt(value))
  return {
    min_value: bound(least < leastLong ? least : leastLong),
    max_value: bound(most > mostLong ? most : mostLong),
  }
}

export function writeNumbers(sink: Sink, leaf: Leaf, typed: Numbers, entries: Int32Array): Bounds {
  const { numbers, exact, lowBits } = typed
  const size = leaf.type_length ?? (leaf.type === 'INT32' ? 4 : 8)
  sink.reserve(entries.length * size)
  const writing = { view: sink.view, start: sink.length, size, numbers, exact, lowBits, entries, longs: [] }
  sink.length += entries.length * size
  range.set([Infinity, -Infinity])
  return (leaf.type === 'DOUBLE' ? writeFloats : lowBits ? writeLongs : writeIntegers)(writing)
}

interface Bits {
  bytes: Uint8Array
  numbers: Float64Array | Uint8Array
  entries: Int32Array
  truths: number
}

function putBits(bits: Bits, from: number, to: number): void {
  const { bytes, numbers, entries } = bits
  for (let index = from; index < to; index++) {
    const bit = numbers[entries[index]] | 0
    bytes[index >> 3] |= bit << (index & 7)
    bits.truths += bit
  }
}

export function writeBooleans(sink: Sink, numbers: Float64Array | Uint8Array, entries: Int32Array): Bounds {
  const byteCount = (entries.length + 7) >> 3
  sink.reserve(byteCount)
  const bytes = sink.bytes.subarray(sink.length, (sink.length += byteCount)).fill(0)
  const bits = { bytes, numbers, entries, truths: 0 }
  inRuns(entries.length, putBits, bits)
  return { min_value: bits.truths === entries.length, max_value: bits.truths > 0 }
}
