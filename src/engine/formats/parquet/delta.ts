import { unfilled } from '../../columns/arena.ts'
import { inRuns } from '../../columns/runs.ts'
import type { Sink } from '../../text/sink.ts'
import type { Bounds } from './plain.ts'
import { writeVarint, zigzag } from './varint.ts'

// Parquet's DELTA_BINARY_PACKED, for the lengths of texts, and for ids and times that climb in small steps. They pack
// in a fraction of the time and space that zstd needs for them.

const BLOCK = 128
const MINIBLOCK = 32
/** The difference of two steps must fit a word. */
const MAX_STEP = 2 ** 30

export const repaysDeltas = (entries: Int32Array): boolean => entries.length > BLOCK

/** From each of the entries' values to the next. */
interface Steps<Numbers> {
  values: Numbers
  entries: Int32Array
  steps: Int32Array
}

function findLengthSteps({ values, entries, steps }: Steps<Int32Array>, from: number, to: number): void {
  for (let index = from; index < to; index++)
    steps[index] = values[entries[index + 1]] - values[entries[index]]
}

/** `range` gets the least and the greatest value, or NaN after a step that is too large. */
function findNumberSteps(
  { values, entries, steps, range }: Steps<Float64Array> & { range: Float64Array },
  from: number,
  to: number,
): void {
  let least = range[0]
  let most = range[1]
  for (let index = from; index < to && most >= least; index++) {
    const value = values[entries[index + 1]]
    const step = value - values[entries[index]]
    steps[index] = step
    least = value < least ? value : least
    most = Math.abs(step) < MAX_STEP ? (value > most ? value : most) : NaN
  }
  range[0] = least
  range[1] = most
}

function leastOfBlock(steps: Int32Array, first: number): number {
  let least = steps[first]
  for (let index = first; index < first + BLOCK; index++) if (steps[index] < least) least = steps[index]
  return least
}

function packMiniblock(sink: Sink, steps: Int32Array, first: number, least: number): number {
  const stop = (first + MINIBLOCK) | 0
  let allBits = 0
  for (let index = first; index < stop; index++) allBits |= steps[index] - least
  if (allBits === 0) return 0
  const width = 32 - Math.clz32(allBits)
  const { view } = sink
  for (let index = first, at = sink.length, pending = 0, bits = 0; index < stop; index++) {
    const step = (steps[index] - least) | 0
    pending |= step << bits
    view.setInt32(at, pending, true)
    bits = (bits + width) | 0
    // With no branch, -1 once the word is full.
    const isFull = (31 - bits) >> 31
    at = (at + (isFull & 4)) | 0
    bits &= 31
    pending ^= (pending ^ (step >> (width - bits))) & isFull
  }
  sink.length += (MINIBLOCK * width) >> 3
  return width
}

function packBlock(sink: Sink, steps: Int32Array, first: number): void {
  const least = leastOfBlock(steps, first)
  writeVarint(sink, zigzag(least))
  const widths = sink.length
  sink.length += BLOCK / MINIBLOCK
  for (let part = 0; part < BLOCK / MINIBLOCK; part++)
    sink.bytes[widths + part] = packMiniblock(sink, steps, first + part * MINIBLOCK, least)
}

function writeSteps(sink: Sink, { values, entries, steps }: Steps<Int32Array | Float64Array>): void {
  const count = entries.length - 1
  // The unused end of the last block then takes no bits.
  steps.fill(Math.min(...steps.subarray(count - 1 - ((count - 1) % BLOCK), count)), count)
  sink.reserve(64 + steps.length * 5)
  for (const value of [BLOCK, BLOCK / MINIBLOCK, entries.length, zigzag(values[entries[0]])])
    writeVarint(sink, value)
  for (let first = 0; first < count; first += BLOCK) packBlock(sink, steps, first)
}

const roomForSteps = (entries: Int32Array): Int32Array => unfilled(Int32Array, entries.length + BLOCK)

/** For entries that `repaysDeltas`. */
export function writeLengths(sink: Sink, values: Int32Array, entries: Int32Array): void {
  const lengths = { values, entries, steps: roomForSteps(entries) }
  inRuns(entries.length - 1, findLengthSteps, lengths)
  writeSteps(sink, lengths)
}

/** Writes nothing unless every value is close to the one before, and exact even when doubled. */
export function writeSmallSteps(sink: Sink, values: Float64Array, entries: Int32Array): Bounds | null {
  if (!repaysDeltas(entries)) return null
  const range = new Float64Array(2).fill(values[entries[0]])
  const numbers = { values, entries, steps: roomForSteps(entries), range }
  inRuns(entries.length - 1, findNumberSteps, numbers)
  if (!range.every((bound) => Math.abs(bound) < 2 ** 52)) return null
  writeSteps(sink, numbers)
  return { min_value: BigInt(range[0]), max_value: BigInt(range[1]) }
}
