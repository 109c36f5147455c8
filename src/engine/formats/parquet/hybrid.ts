import { unfilled } from '../../columns/arena.ts'
import type { Sink } from '../../text/sink.ts'
import { writeVarint } from './varint.ts'

// Parquet's "RLE/bit-packing hybrid", which holds levels and dictionary indices.

const HEADER_BYTES = 5

export function bitWidth(largest: number): number {
  return 32 - Math.clz32(largest)
}

export function writeRun(sink: Sink, value: number, count: number, width: number): void {
  sink.reserve(HEADER_BYTES)
  writeVarint(sink, count * 2)
  sink.view.setUint16(sink.length, value, true)
  sink.length += (width + 7) >> 3
}

export function roomToPack(count: number): Uint16Array {
  return unfilled(Uint16Array, count + 8)
}

/** Packs `count` values of at most 16 bits. `values` must be readable up to the next multiple of 8. */
export function writePacked(sink: Sink, values: Uint16Array, count: number, width: number): void {
  const groups = (count + 7) >> 3
  values.fill(0, count, groups * 8)
  sink.reserve(HEADER_BYTES)
  writeVarint(sink, groups * 2 + 1)
  sink.reserve(groups * width + 8)
  const pairs = new DataView(values.buffer, values.byteOffset, groups * 16)
  if (width <= 8) packNarrow(sink.view, sink.length, pairs, width)
  else packWide(sink.view, sink.length, pairs, width)
  sink.length += groups * width
}

/** Writes places in a dictionary of `size` entries, after their width. */
export function writeIndices(sink: Sink, indices: Uint16Array, count: number, size: number): void {
  const width = Math.max(1, bitWidth(size - 1))
  sink.append(Uint8Array.of(width))
  if (size === 1) writeRun(sink, 0, count, width)
  else writePacked(sink, indices, count, width)
}

/** Two neighbouring 16-bit values, closed up. These loops multiply, since x86 shifts by only one variable at a time. */
function joined(pair: number, scale: number): number {
  return (pair & 0xffff) | Math.imul(pair >>> 16, scale)
}

/** Eight values fill `width` whole bytes, so no bits carry over from one turn to the next. */
function packNarrow(out: DataView, start: number, pairs: DataView, width: number): void {
  const one = 1 << width
  const two = 1 << (width * 2)
  const four = (2 ** (width * 4)) | 0
  const rest = (32 - width * 4) | 0
  const end = pairs.byteLength | 0
  for (let from = 0, at = start | 0; from < end; from = (from + 16) | 0, at = (at + width) | 0) {
    const low =
      joined(pairs.getInt32(from, true), one) | Math.imul(joined(pairs.getInt32(from | 4, true), one), two)
    const high =
      joined(pairs.getInt32(from | 8, true), one) |
      Math.imul(joined(pairs.getInt32(from | 12, true), one), two)
    out.setInt32(at, low | Math.imul(high, four), true)
    // One value past 31 bits would make V8 give up on inlining this call.
    out.setInt32((at + 4) | 0, (high >>> rest) | 0, true)
  }
}

/** Each pair is written over the unfinished byte of the pair before. */
function packWide(out: DataView, start: number, pairs: DataView, width: number): void {
  const one = 1 << width
  const pairBits = (width * 2) | 0
  const end = pairs.byteLength | 0
  for (let from = 0, at = start | 0, pending = 0, pendingBits = 0; from < end; from = (from + 4) | 0) {
    const bits = joined(pairs.getInt32(from, true), one)
    out.setInt32(at, pending | (bits << pendingBits), true)
    const total = (pendingBits + pairBits) | 0
    at = (at + (total >> 3)) | 0
    pendingBits = total & 7
    pending = ((bits >>> 1) >>> ((pairBits - pendingBits - 1) | 0)) | 0
  }
}
