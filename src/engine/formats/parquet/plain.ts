import type { Statistics } from 'hyparquet'
import type { Typed } from '../../columns/typed.ts'
import type { Values } from '../../columns/values.ts'
import { inRuns } from '../../columns/runs.ts'
import type { Sink } from '../../text/sink.ts'
import type { Leaf } from './schema.ts'

// Each writer appends the given entries, at least one, in Parquet's plain encoding, and gives their bounds.

export type Bounds = Pick<Statistics, 'min_value' | 'max_value'>

/** One more than the footer keeps, so that it knows a longer bound to be cut. */
const BOUND_BYTES = 17

type Texts = Pick<Values, 'bytes' | 'view' | 'starts' | 'lengths'>

type Numbers = Pick<Typed, 'exact' | 'lowBits'> & { numbers: Float64Array }

function compareTexts({ bytes, starts, lengths }: Texts, first: number, second: number): number {
  const shared = Math.min(lengths[first], lengths[second], BOUND_BYTES)
  for (let at = 0; at < shared; at++) {
    const difference = bytes[starts[first] + at] - bytes[starts[second] + at]
    if (difference !== 0) return difference
  }
  return lengths[first] - lengths[second]
}

/** A text's first bytes as a number. Where two of these differ, their texts are in the same order. */
function leadOf({ view, starts, lengths }: Texts, entry: number): number {
  const cut = (4 - Math.min(lengths[entry], 4)) << 2
  return (view.getInt32(starts[entry]) & ((-1 << cut) << cut)) >>> 2
}

export function textBounds(values: Texts, entries: Int32Array): Bounds {
  const { bytes, starts, lengths } = values
  let least = entries[0]
  let most = entries[0]
  inRuns(entries.length, (from, to) => {
    const [low, high] = [leadOf(values, least), leadOf(values, most)]
    for (let index = from; index < to; index++) {
      const entry = entries[index]
      const lead = leadOf(values, entry)
      if (lead <= low && compareTexts(values, entry, least) < 0) least = entry
      else if (lead >= high && compareTexts(values, entry, most) > 0) most = entry
    }
  })
  const bound = (entry: number): Uint8Array =>
    Uint8Array.from(bytes.subarray(starts[entry], starts[entry] + Math.min(lengths[entry], BOUND_BYTES)))
  return { min_value: bound(least), max_value: bound(most) }
}

export function writeTexts(sink: Sink, { view, starts, lengths }: Texts, entries: Int32Array): void {
  inRuns(entries.length, (from, to) => {
    for (let index = from; index < to; index++) {
      const entry = entries[index]
      sink.reserve(4)
      sink.view.setInt32(sink.length, lengths[entry], true)
      sink.length += 4
      sink.copy(view, starts[entry], starts[entry] + lengths[entry])
    }
  })
}

/** The least and the greatest number that the loops below have written. */
const range = new Float64Array(2)

/** A NaN stays. */
function widenRange(value: number): void {
  if (value >= range[0] && value <= range[1]) return
  range[0] = Math.min(range[0], value)
  range[1] = Math.max(range[1], value)
}

function writeFloats(view: DataView, start: number, numbers: Float64Array, entries: Int32Array): Bounds {
  range.set([Infinity, -Infinity])
  inRuns(entries.length, (from, to) => {
    for (let index = from; index < to; index++) {
      const value = numbers[entries[index]]
      view.setFloat64(start + index * 8, value, true)
      widenRange(value)
    }
  })
  const [least, most] = range
  // Readers disagree on where NaN sorts, so a chunk with one states no bounds.
  return Number.isNaN(least) ? {} : { min_value: least === 0 ? -0 : least, max_value: most + 0 }
}

/** For the numbers that `lowBits` completes. Their bounds are kept as two halves each. */
function writeLongs(
  view: DataView,
  start: number,
  { numbers, lowBits }: Required<Numbers>,
  entries: Int32Array,
): Bounds {
  const bounds = Float64Array.of(Infinity, 0, -Infinity, 0)
  inRuns(entries.length, (from, to) => {
    for (let index = from; index < to; index++) {
      const value = numbers[entries[index]]
      const low = (Math.abs(value) < 2 ** 53 ? value : lowBits[entries[index]]) >>> 0
      const high = Math.round((value - low) / 2 ** 32)
      view.setInt32(start + index * 8, low | 0, true)
      view.setInt32(start + index * 8 + 4, high | 0, true)
      if (high < bounds[0] || (high === bounds[0] && low < bounds[1])) {
        bounds[0] = high
        bounds[1] = low
      }
      if (high > bounds[2] || (high === bounds[2] && low > bounds[3])) {
        bounds[2] = high
        bounds[3] = low
      }
    }
  })
  const joined = (at: number): bigint => (BigInt(bounds[at]) << 32n) + BigInt(bounds[at + 1])
  return { min_value: joined(0), max_value: joined(2) }
}

function writeIntegers(
  view: DataView,
  start: number,
  { numbers, exact }: Numbers,
  entries: Int32Array,
  size: number,
): Bounds {
  let leastLong: bigint | number = Infinity
  let mostLong: bigint | number = -Infinity
  range.set([Infinity, -Infinity])
  inRuns(entries.length, (from, to) => {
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
      if (long < leastLong) leastLong = long
      if (long > mostLong) mostLong = long
    }
  })
  const [least, most] = range
  const bound = (value: bigint | number): bigint | number => (size === 4 ? value : BigInt(value))
  return {
    min_value: bound(least < leastLong ? least : leastLong),
    max_value: bound(most > mostLong ? most : mostLong),
  }
}

export function writeNumbers(sink: Sink, leaf: Leaf, typed: Numbers, entries: Int32Array): Bounds {
  const { numbers, lowBits } = typed
  const size = leaf.type_length ?? (leaf.type === 'INT32' ? 4 : 8)
  sink.reserve(entries.length * size)
  const start = sink.length
  sink.length += entries.length * size
  if (leaf.type === 'DOUBLE') return writeFloats(sink.view, start, numbers, entries)
  if (lowBits) return writeLongs(sink.view, start, { ...typed, lowBits }, entries)
  return writeIntegers(sink.view, start, typed, entries, size)
}

export function writeBooleans(sink: Sink, numbers: Float64Array | Uint8Array, entries: Int32Array): Bounds {
  const byteCount = (entries.length + 7) >> 3
  sink.reserve(byteCount)
  const { bytes, length: start } = sink
  bytes.fill(0, start, (sink.length += byteCount))
  let truths = 0
  inRuns(entries.length, (from, to) => {
    for (let index = from; index < to; index++) {
      bytes[start + (index >> 3)] |= numbers[entries[index]] << (index & 7)
      truths += numbers[entries[index]]
    }
  })
  return { min_value: truths === entries.length, max_value: truths > 0 }
}
