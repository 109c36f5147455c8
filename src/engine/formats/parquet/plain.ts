import type { Statistics } from 'hyparquet'
import type { Typed } from '../../columns/typed.ts'
import { inRuns } from '../../columns/runs.ts'
import type { Sink } from '../../text/sink.ts'
import type { Leaf } from './schema.ts'

// Each writer appends the given entries, at least one, in Parquet's plain encoding, and gives their bounds.

export type Bounds = Pick<Statistics, 'min_value' | 'max_value'>

type Numbers = Pick<Typed, 'exact' | 'lowBits'> & { numbers: Float64Array }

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
