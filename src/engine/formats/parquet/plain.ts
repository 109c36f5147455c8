import type { Statistics } from 'hyparquet'
import { DECIMAL_WORDS } from '../../columns/decimals.ts'
import type { Typed } from '../../columns/typed.ts'
import { inRuns } from '../../columns/runs.ts'
import type { Sink } from '../../text/sink.ts'
import type { Leaf } from './schema.ts'

// Each writer appends the given entries, at least one, in Parquet's plain encoding, and gives their bounds.

export type Bounds = Pick<Statistics, 'min_value' | 'max_value'>

type Numbers = Pick<Typed, 'readWords' | 'lowBits'> & { numbers: Float64Array }

/** Values on their way to the bytes from `start` on. */
interface Writing extends Numbers {
  view: DataView
  start: number
  size: number
  entries: Int32Array
}

/** The least and the greatest so far. For numbers that `lowBits` completes, these are high halves, and the low ones follow. */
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

function putIntegers({ view, start, size, numbers, entries }: Writing, from: number, to: number): void {
  for (let index = from, at = start + from * size; index < to; index++, at += size) {
    const value = numbers[entries[index]]
    view.setInt32(at, value | 0, true)
    if (size === 8) view.setInt32(at + 4, Math.floor(value / 2 ** 32) | 0, true)
    widenRange(value)
  }
}

/** For safe integers. */
function writeIntegers(writing: Writing): Bounds {
  inRuns(writing.entries.length, putIntegers, writing)
  const bound = (value: number): bigint | number => (writing.size === 4 ? value : BigInt(value))
  return { min_value: bound(range[0]), max_value: bound(range[1]) }
}

/** The words of the least and of the greatest decimal so far. */
const [LEAST_WORDS, MOST_WORDS] = [new Int32Array(4), new Int32Array(4)]

function isBelow(words: Int32Array, others: Int32Array): boolean {
  if (words[3] !== others[3]) return words[3] < others[3]
  let word = 2
  while (word > 0 && words[word] === others[word]) word--
  return words[word] >>> 0 < others[word] >>> 0
}

function putDecimals({ view, start, size, readWords, entries }: Writing, from: number, to: number): void {
  for (let index = from, at = start + from * size; index < to; index++, at += size) {
    readWords!(entries[index])
    // Unlike every other number in Parquet, a long decimal is big-endian.
    if (size === 16)
      for (let word = 0; word < 4; word++) view.setInt32(at + 12 - 4 * word, DECIMAL_WORDS[word])
    else for (let word = 0; word < 2; word++) view.setInt32(at + 4 * word, DECIMAL_WORDS[word], true)
    if (index === 0 || isBelow(DECIMAL_WORDS, LEAST_WORDS)) LEAST_WORDS.set(DECIMAL_WORDS)
    if (index === 0 || isBelow(MOST_WORDS, DECIMAL_WORDS)) MOST_WORDS.set(DECIMAL_WORDS)
  }
}

function writeDecimals(writing: Writing): Bounds {
  inRuns(writing.entries.length, putDecimals, writing)
  const joined = (words: Int32Array): bigint =>
    BigInt.asIntN(
      128,
      words.reduceRight((sum, word) => (sum << 32n) | BigInt(word >>> 0), 0n),
    )
  return { min_value: joined(LEAST_WORDS), max_value: joined(MOST_WORDS) }
}

export function writeNumbers(sink: Sink, leaf: Leaf, typed: Numbers, entries: Int32Array): Bounds {
  const { numbers, readWords, lowBits } = typed
  const size = leaf.type_length ?? (leaf.type === 'INT32' ? 4 : 8)
  sink.reserve(entries.length * size)
  const writing = { view: sink.view, start: sink.length, size, numbers, readWords, lowBits, entries }
  sink.length += entries.length * size
  range.set([Infinity, -Infinity])
  if (leaf.type === 'DOUBLE') return writeFloats(writing)
  return (readWords ? writeDecimals : lowBits ? writeLongs : writeIntegers)(writing)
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
