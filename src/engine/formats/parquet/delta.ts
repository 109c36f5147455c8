import { inRuns } from '../../columns/runs.ts'
import type { Sink } from '../../text/sink.ts'
import { writeVarint, zigzag } from './varint.ts'

// Parquet's DELTA_BINARY_PACKED, for the lengths of texts, and for ids and times that climb in small steps. They pack
// in a fraction of the time and space that zstd needs for them.

const BLOCK = 128
const MINIBLOCK = 32
/** The difference of two steps must fit a word. */
const MAX_STEP_BITS = 31
const steps = new Int32Array(BLOCK)

export const repaysDeltas = (entries: Int32Array): boolean => entries.length > BLOCK

/** Whether every value is exact even when doubled, and close to the one before. */
export function hasSmallSteps(numbers: Float64Array, entries: Int32Array): boolean {
  let areSmall = repaysDeltas(entries)
  inRuns(entries.length, (from, to) => {
    let previous = numbers[entries[Math.max(0, from - 1)]]
    for (let index = from; index < to && areSmall; index++) {
      const value = numbers[entries[index]]
      if (!(Math.abs(value) < 2 ** 52 && Math.abs(value - previous) < 2 ** (MAX_STEP_BITS - 1)))
        areSmall = false
      previous = value
    }
  })
  return areSmall
}

function packMiniblock(sink: Sink, first: number, least: number): number {
  let allBits = 0
  for (let index = first; index < first + MINIBLOCK; index++) allBits |= steps[index] - least
  const width = 32 - Math.clz32(allBits)
  const { view } = sink
  for (let index = first, at = sink.length, pending = 0, bits = 0; index < first + MINIBLOCK; index++) {
    const step = (steps[index] - least) | 0
    pending |= step << bits
    view.setInt32(at, pending, true)
    bits += width
    if (bits < 32) continue
    at += 4
    bits -= 32
    pending = step >> (width - bits)
  }
  sink.length += (MINIBLOCK * width) / 8
  return width
}

/** Gives the least. */
function findSteps(
  numbers: Float64Array | Int32Array,
  entries: Int32Array,
  start: number,
  count: number,
): number {
  let least = 0x7fffffff
  for (let index = 0; index < count; index++) {
    steps[index] = numbers[entries[start + index]] - numbers[entries[start + index - 1]]
    least = Math.min(least, steps[index])
  }
  return least
}

export function writeDeltas(sink: Sink, numbers: Float64Array | Int32Array, entries: Int32Array): void {
  sink.reserve(64 + (entries.length + BLOCK) * 5)
  for (const value of [BLOCK, BLOCK / MINIBLOCK, entries.length, zigzag(numbers[entries[0]])])
    writeVarint(sink, value)
  for (let start = 1; start < entries.length; start += BLOCK) {
    const count = Math.min(BLOCK, entries.length - start)
    const least = findSteps(numbers, entries, start, count)
    // The unused end of the last block then takes no bits.
    steps.fill(least, count)
    writeVarint(sink, zigzag(least))
    const widths = sink.length
    sink.length += BLOCK / MINIBLOCK
    for (let part = 0; part < BLOCK / MINIBLOCK; part++)
      sink.bytes[widths + part] = packMiniblock(sink, part * MINIBLOCK, least)
  }
}
