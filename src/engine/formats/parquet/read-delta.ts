import { viewOf } from '../../vectors/vector.ts'
import { cutShort, unpack } from './read-hybrid.ts'

// Parquet's DELTA_BINARY_PACKED. A value of 64 bits is two words, since a bigint for each takes ten times as long.

/** The low and the high word of the last value, and then of the least step of its block. */
const state = new Int32Array(4)
const VALUE = 0
const LEAST = 2
const scratch = { lows: new Int32Array(0), highs: new Int32Array(0) }

class Cursor {
  at = 0
  private high = 0
  private readonly bytes: Uint8Array

  constructor(bytes: Uint8Array) {
    this.bytes = bytes
  }

  /** Gives the low word. */
  varint(): number {
    let low = (this.high = 0)
    for (let shift = 0; ; shift += 7) {
      if (this.at >= this.bytes.length || shift > 63) throw cutShort()
      const byte = this.bytes[this.at++]
      if (shift < 32) low |= (byte & 0x7f) << shift
      if (shift >= 28) this.high |= shift < 32 ? (byte & 0x7f) >> 4 : (byte & 0x7f) << (shift - 32)
      if (byte < 0x80) return low
    }
  }

  zigzagInto(place: number): void {
    const low = this.varint()
    const sign = (0 - (low & 1)) | 0
    state[place] = ((low >>> 1) | (this.high << 31)) ^ sign
    state[place + 1] = (this.high >>> 1) ^ sign
  }
}

function addWords(lows: Int32Array, out: Int32Array, first: number, count: number): void {
  const least = state[LEAST]
  let value = state[VALUE]
  for (let index = 0; index < count; index++) out[first + index] = value = (value + least + lows[index]) | 0
  state[VALUE] = value
}

function carryOf(first: number, second: number): number {
  return ((first & second) | ((first | second) & ~((first + second) | 0))) >>> 31
}

function addPairs(lows: Int32Array, highs: Int32Array, out: Int32Array, first: number, count: number): void {
  let low = state[VALUE]
  let high = state[VALUE + 1]
  for (let index = 0; index < count; index++) {
    const step = (state[LEAST] + lows[index]) | 0
    const carries = carryOf(state[LEAST], lows[index]) + carryOf(low, step)
    out[(first + index) << 1] = low = (low + step) | 0
    out[((first + index) << 1) | 1] = high = (high + state[LEAST + 1] + highs[index] + carries) | 0
  }
  state[VALUE] = low
  state[VALUE + 1] = high
}

/** Fills `out` with values of one or two words each. Gives the place at which they end. */
export function readDeltas(bytes: Uint8Array, out: Int32Array, words: number): number {
  const count = out.length / words
  if (count === 0) return 0
  const cursor = new Cursor(bytes)
  const [blockSize, miniblocks, total] = [cursor.varint(), cursor.varint(), cursor.varint()]
  const size = blockSize / miniblocks
  if (!(miniblocks > 0 && size > 0 && size % 8 === 0 && total === count))
    throw new Error('a page does not hold the values that it should')
  if (scratch.lows.length < Math.min(size, count))
    for (const half of ['lows', 'highs'] as const) scratch[half] = new Int32Array(Math.min(size, count))
  const { lows, highs } = scratch
  const view = viewOf(bytes)
  cursor.zigzagInto(VALUE)
  out.set(state.subarray(VALUE, VALUE + words))
  for (let filled = 1; filled < count;) {
    cursor.zigzagInto(LEAST)
    const widths = cursor.at
    cursor.at += miniblocks
    if (cursor.at > bytes.length) throw cutShort()
    for (let part = 0; part < miniblocks && filled < count; part++) {
      const width = bytes[widths + part]
      if (width > 64) throw cutShort()
      const some = Math.min(size, count - filled)
      unpack(bytes, view, cursor.at, Math.min(width, 32), width, lows, 0, some)
      if (words === 2) unpack(bytes, view, cursor.at + 4, Math.max(0, width - 32), width, highs, 0, some)
      if (words === 2) addPairs(lows, highs, out, filled, some)
      else addWords(lows, out, filled, some)
      cursor.at += (size / 8) * width
      filled += some
    }
  }
  return cursor.at
}
