import type { Sink } from '../../text/sink.ts'

// Parquet's "RLE/bit-packing hybrid", which holds levels and dictionary indices.

export function bitWidth(largest: number): number {
  return 32 - Math.clz32(largest)
}

function writeVarint(sink: Sink, value: number): void {
  sink.reserve(5)
  for (; value > 0x7f; value >>>= 7) sink.bytes[sink.length++] = value | 0x80
  sink.bytes[sink.length++] = value
}

export function writeRun(sink: Sink, value: number, count: number, width: number): void {
  writeVarint(sink, count * 2)
  sink.view.setUint16(sink.length, value, true)
  sink.length += (width + 7) >> 3
}

/** Packs `count` values of at most 16 bits. `values` must be readable up to the next multiple of 8. */
export function writePacked(sink: Sink, values: Uint16Array, count: number, width: number): void {
  const groups = (count + 7) >> 3
  values.fill(0, count, groups * 8)
  writeVarint(sink, groups * 2 + 1)
  sink.reserve(groups * width + 8)
  const pairs = new Int32Array(values.buffer, values.byteOffset, groups * 4)
  if (width <= 8) packNarrow(sink.view, sink.length, pairs, width)
  else packWide(sink.view, sink.length, pairs, width)
  sink.length += groups * width
}

/** Two neighbouring 16-bit values, closed up to `2 * width` bits. */
function joined(pair: number, width: number): number {
  return (pair & 0xffff) | ((pair >>> 16) << width)
}

/** Eight values fill `width` whole bytes, so no bits carry over from one turn to the next. */
function packNarrow(view: DataView, start: number, pairs: Int32Array, width: number): void {
  const half = width * 4
  for (let pair = 0, at = start; pair < pairs.length; pair = (pair + 4) | 0, at = (at + width) | 0) {
    const low = joined(pairs[pair], width) | (joined(pairs[pair | 1], width) << (width << 1))
    const high = joined(pairs[pair | 2], width) | (joined(pairs[pair | 3], width) << (width << 1))
    // Shifts count modulo 32, so a shift by 32 takes two steps.
    view.setInt32(at, low | ((high << (half - 1)) << 1), true)
    view.setInt32((at + 4) | 0, high >>> (32 - half), true)
  }
}

function packWide(view: DataView, start: number, pairs: Int32Array, width: number): void {
  let [at, pending, pendingBits] = [start, 0, 0]
  for (let pair = 0; pair < pairs.length; pair++) {
    const bits = joined(pairs[pair], width)
    const overflow = (bits >>> 1) >>> (31 - pendingBits)
    view.setInt32(at, pending | (bits << pendingBits), true)
    const total = pendingBits + width * 2
    pending = total >= 32 ? overflow : (pending | (bits << pendingBits)) >>> (total & ~7)
    at = (at + (total >> 3)) | 0
    pendingBits = total & 7
  }
}
