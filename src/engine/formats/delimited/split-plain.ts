// Finds where fields start in text with no quotes. The arena begins with what each byte adds to a counter, which
// holds the place for the next field's start in its low bits, and the line ends found above them.

import { ARENA, TABLE_BYTES, unfilled } from '../../columns/arena.ts'
import { countByte, inEveryByte, type Padded } from '../../text/search.ts'
import type { Dialect } from './row.ts'

/** Rows are split a block at a time, and then coded column by column while the block is still in cache. */
export const BLOCK_ROWS = 256
/** The most fields in a block. */
const BLOCK_FIELDS = 1 << 19
const PLACE_BITS = 22
const PLACE_MASK = (1 << PLACE_BITS) - 1
/** From fields of this many bytes on, it pays to pass over the words that have no separator. */
const LONG_FIELD_BYTES = 10

/**
 * Each byte overwrites the next free place and only a separator moves on, so there is no branch to guess wrong.
 */
function splitShort(text: DataView, from: number, limit: number, firstPlace: number): number {
  const memory = ARENA
  let counter = (firstPlace + 4) | 0
  memory.setInt32(firstPlace, from, true)
  for (
    let at = from | 0, last = (limit - 4) | 0;
    at <= last && counter < BLOCK_ROWS << PLACE_BITS;
    at = (at + 4) | 0
  ) {
    const word = text.getInt32(at, true)
    memory.setInt32(counter & PLACE_MASK, (at + 1) | 0, true)
    counter = (counter + memory.getInt32((word & 0xff) << 2, true)) | 0
    memory.setInt32(counter & PLACE_MASK, (at + 2) | 0, true)
    counter = (counter + memory.getInt32((word >>> 6) & 0x3fc, true)) | 0
    memory.setInt32(counter & PLACE_MASK, (at + 3) | 0, true)
    counter = (counter + memory.getInt32((word >>> 14) & 0x3fc, true)) | 0
    memory.setInt32(counter & PLACE_MASK, (at + 4) | 0, true)
    counter = (counter + memory.getInt32((word >>> 22) & 0x3fc, true)) | 0
  }
  return counter
}

/** Each is a distance from the block's start, above a bit for each of 8 bytes there that may be a separator. */
const SUSPECTS = new Int32Array(BLOCK_FIELDS / 8 + 1)

/** Gives how many it listed. Both separators are ASCII, and given `inEveryByte`. */
function listSuspects(
  text: DataView,
  from: number,
  limit: number,
  delimiter: number,
  lineEnd: number,
): number {
  const first = delimiter | 0
  const second = lineEnd | 0
  let count = 0
  for (let at = from | 0, last = (limit - 8) | 0, distance = 0; at <= last; at = (at + 8) | 0) {
    const low = text.getInt32(at, true)
    const high = text.getInt32((at + 4) | 0, true)
    const inLow = (((low ^ first) - 0x01010101) | ((low ^ second) - 0x01010101)) & ~low & 0x80808080
    const inHigh = (((high ^ first) - 0x01010101) | ((high ^ second) - 0x01010101)) & ~high & 0x80808080
    const marks = Math.imul((inLow >>> 7) | (inHigh >>> 3), 0x01020408) >>> 24
    SUSPECTS[count] = distance | marks
    count = (count + ((marks + 0xff) >> 8)) | 0
    distance = (distance + (8 << 8)) | 0
  }
  return count
}

function splitAtSuspects(text: DataView, from: number, count: number, firstPlace: number): number {
  const memory = ARENA
  let counter = (firstPlace + 4) | 0
  memory.setInt32(firstPlace, from, true)
  for (let index = 0; index < count && counter < BLOCK_ROWS << PLACE_BITS; index = (index + 1) | 0) {
    const origin = (from + (SUSPECTS[index] >> 8) + 32) | 0
    for (let marks = SUSPECTS[index] & 0xff; marks !== 0; marks &= marks - 1) {
      const next = (origin - Math.clz32(marks & (0 - marks))) | 0
      memory.setInt32(counter & PLACE_MASK, next, true)
      counter = (counter + memory.getInt32(text.getUint8((next - 1) | 0) << 2, true)) | 0
    }
  }
  return counter
}

/** It must be made first in a fresh arena, so that its places fit the counter. */
export class PlainSplitter {
  /** Where each field of the last block starts, and after them where the next row does. */
  readonly bounds = unfilled(Int32Array, BLOCK_FIELDS)
  /** Of the first rows. */
  readonly rowBytes: number
  private readonly text: DataView
  private readonly width: number
  private readonly delimiter: number
  private readonly lineEnd: number
  private readonly hasLongFields: boolean

  constructor({ bytes, view }: Padded, { delimiter, lineEnd }: Dialect, width: number) {
    // It must hold some rows, however wide.
    const sample = Math.min(bytes.length, Math.max(1 << 15, width << 8))
    this.rowBytes = Math.ceil((sample + 1) / Math.max(1, countByte(bytes, 0, sample, lineEnd)))
    this.text = view
    this.width = width
    this.delimiter = delimiter
    this.lineEnd = lineEnd
    this.hasLongFields = this.rowBytes >= width * LONG_FIELD_BYTES && (delimiter | lineEnd) < 0x80
    const steps = new Int32Array(ARENA.buffer, 0, TABLE_BYTES / 4).fill(0)
    steps[delimiter] = 4
    steps[lineEnd] = 4 + (1 << PLACE_BITS)
  }

  /** Splits some of the lines that end before `end`. Gives how many, or 0 if they have too few fields. */
  split(from: number, end: number): number {
    const { text, hasLongFields, bounds } = this
    const limit = Math.min(
      end,
      from + Math.min(BLOCK_FIELDS - 8, hasLongFields ? this.rowBytes * (BLOCK_ROWS - 16) : Infinity),
    )
    const counter = hasLongFields
      ? splitAtSuspects(
          text,
          from,
          listSuspects(text, from, limit, inEveryByte(this.delimiter), inEveryByte(this.lineEnd)),
          bounds.byteOffset,
        )
      : splitShort(text, from, limit, bounds.byteOffset)
    const rowCount = counter >>> PLACE_BITS
    return bounds.byteOffset + rowCount * this.width * 4 < (counter & PLACE_MASK) ? rowCount : 0
  }
}
