import { viewOf } from '../../vectors/vector.ts'

/** With up to 7 bits before it, a value this wide still fits a word. */
const ONE_WORD_BITS = 25
/** A native call costs as much as storing this many values. */
const SHORT_RUN = 32

export const cutShort = (): Error => new Error('a page is cut short')

/** Reads the first `width` of every `stride` bits. */
export function unpack(
  bytes: Uint8Array,
  view: DataView,
  start: number,
  width: number,
  stride: number,
  out: Uint8Array | Int32Array,
  from: number,
  to: number,
): void {
  if (width === 0) {
    for (let index = from; index < to; index++) out[index] = 0
    return
  }
  const mask = width === 32 ? -1 : (1 << width) - 1
  // Whole words can be read up to here.
  const quick =
    width > ONE_WORD_BITS ? from : Math.min(to, from + Math.floor(((bytes.length - start - 4) * 8) / stride))
  let index = from
  let at = start | 0
  let bit = 0
  for (; index < quick; index++) {
    out[index] = (view.getInt32(at, true) >>> bit) & mask
    bit = (bit + stride) | 0
    at = (at + (bit >> 3)) | 0
    bit &= 7
  }
  for (; index < to; index++, at += (bit += stride) >> 3, bit &= 7) {
    if (at + ((bit + width + 7) >> 3) > bytes.length) throw cutShort()
    let value = bytes[at] >>> bit
    for (let byte = 1; byte * 8 - bit < width; byte++) value |= bytes[at + byte] << (byte * 8 - bit)
    out[index] = value & mask
  }
}

/** Fills `out` from Parquet's hybrid of runs and packed bits. */
export function readHybrid(bytes: Uint8Array, width: number, out: Uint8Array | Int32Array): void {
  if (width === 0) return void out.fill(0)
  const view = viewOf(bytes)
  for (let at = 0, filled = 0; filled < out.length;) {
    let header = 0
    for (let shift = 0, more = true; more; shift += 7) {
      if (at >= bytes.length || width > 32) throw cutShort()
      header |= (bytes[at] & 0x7f) << shift
      more = bytes[at++] > 0x7f
    }
    const end = Math.min(out.length, filled + (header >>> 1) * (header & 1 ? 8 : 1))
    if (header & 1) {
      unpack(bytes, view, at, width, width, out, filled, end)
      at += (header >>> 1) * width
    } else {
      let value = 0
      for (let shift = 0; shift < width; shift += 8) value |= bytes[at++] << shift
      if (end - filled > SHORT_RUN) out.fill(value, filled, end)
      else for (let index = filled; index < end; index++) out[index] = value
    }
    filled = end
  }
}

/** Whether `count` levels of one bit are all set, and written as one run. */
export function isOneRunOfOnes(bytes: Uint8Array, count: number): boolean {
  let at = 0
  let header = 2 * count
  for (; header > 0x7f; header >>>= 7) if (bytes[at++] !== ((header & 0x7f) | 0x80)) return false
  return bytes[at] === header && bytes[at + 1] === 1
}

export function readBits(bytes: Uint8Array, out: Uint8Array): void {
  if (out.length > 8 * bytes.length) throw cutShort()
  for (let index = 0; index < out.length; index++) out[index] = (bytes[index >> 3] >> (index & 7)) & 1
}
