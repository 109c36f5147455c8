import { sameBytes } from '../text/search.ts'
import { resized, unfilled, zeros } from './arena.ts'

/** Codes are 16 bits wide. */
const MAX_ENTRIES = 0xffff
/** Past this many bytes of distinct values, a dictionary costs more than it saves. */
const MAX_ENTRY_BYTES = 1 << 20
/** A value this short is its own key: seven bytes and its length. */
const INLINE_BYTES = 7
const SLOT_INTS = 4
/** A value this short fits one word, and so has a quicker way. */
const TINY_BYTES = 4
const GOLDEN = 0x9e3779b1 | 0

/** By length. The tables are longer than need be: V8 compiles in the address only of arrays over 64 bytes. */
const LOW_MASK = Int32Array.from({ length: 32 }, (_, length) => (length < 4 ? (1 << (8 * length)) - 1 : -1))
const HIGH_MASK = LOW_MASK.map((_, length) => (length < 4 ? 0 : LOW_MASK[length - 4]))
/** Fills a tiny value's word with 0xFF, which is in no UTF-8 text and so also tells its length. */
const FILL = LOW_MASK.map((mask) => ~mask)

function slotOf(low: number, high: number, shift: number): number {
  return (Math.imul(low ^ Math.imul(high, 0x85ebca6b), GOLDEN) >>> shift) << 2
}

function hashBytes(view: DataView, start: number, length: number): number {
  const lastWord = start + length - 4
  let hash = view.getInt32(lastWord, true)
  for (let at = start; at < lastWord; at += 4) {
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ view.getInt32(at, true)
  }
  return hash
}

// The two hottest loops of an ingest. They make no call, so that V8 keeps their state in registers, and stop at
// the first cell that needs more. Each gives that cell's number.

function codeCachedCells(
  view: DataView,
  bounds: Int32Array,
  at: number,
  stride: number,
  gap: number,
  cache: Int32Array,
  bits: number,
  codes: Uint16Array,
  cell: number,
  stop: number,
): number {
  const [fill, shift, limit] = [FILL, (32 - bits) | 0, ((1 << bits) - 1) >>> 0]
  for (cell |= 0, at |= 0; cell < stop; cell = (cell + 1) | 0, at = (at + stride) | 0) {
    const start = bounds[at]
    const length = (bounds[(at + 1) | 0] - gap - start) | 0
    if (length > TINY_BYTES) break
    const hash = Math.imul(view.getInt32(start, true) | fill[length], GOLDEN)
    const entry = ((cache[hash >>> shift] ^ (hash << bits)) - 1) >>> 0
    if (entry >= limit) break
    codes[cell] = entry
  }
  return cell
}

function codeKnownCells(
  view: DataView,
  bounds: Int32Array,
  at: number,
  stride: number,
  gap: number,
  table: Int32Array,
  shift: number,
  codes: Uint16Array,
  cell: number,
  stop: number,
): number {
  const [lowMask, highMask, slotMask] = [LOW_MASK, HIGH_MASK, (table.length - 1) | 0]
  // Probing is a turn of the same loop: V8 hoists work only out of loops that hold no other.
  for (let probe = 0; cell < stop;) {
    const start = bounds[at]
    const length = (bounds[(at + 1) | 0] - gap - start) | 0
    if (length > INLINE_BYTES) break
    const low = view.getInt32(start, true) & lowMask[length]
    const high = (view.getInt32((start + 4) | 0, true) & highMask[length]) | ((length + 1) << 24)
    const slot = (slotOf(low, high, shift) + probe) & slotMask
    const found = table[slot | 1]
    if (found === high && table[slot] === low) {
      codes[cell] = table[slot | 2]
      cell = (cell + 1) | 0
      at = (at + stride) | 0
      probe = 0
    } else if (found === 0) break
    else probe = (probe + SLOT_INTS) | 0
  }
  return cell
}

/**
 * One column of one chunk, as ranges of the chunk's bytes; no string is made. Equal cells share an *entry*, so
 * that all later work runs once per distinct value. A column with too many of those gives each cell its own.
 */
export class Cells {
  count = 0
  /** Each cell's entry, or null when cell and entry are one. */
  codes: Uint16Array | null
  entryCount = 0
  starts: Int32Array
  lengths: Int32Array

  private readonly view: DataView
  private entryBytes = 0
  /** Open addressing. A slot holds the key's two halves and the entry; a high half of 0 marks it free. */
  private table: Int32Array = zeros(Int32Array, 32 * SLOT_INTS)
  private shift = 32 - 5
  /**
   * Remembers tiny values, while the column has no others. Their hash can be undone, so a slot's number and the rest
   * of the hash are the whole value, and the slot has room left for the entry plus 1.
   */
  private cache: Int32Array | null
  private cacheBits = 8

  /** `lacksFill` promises that no cell which will be kept holds the byte 0xFF. */
  constructor(view: DataView, expectedCount: number, shareEntries: boolean, lacksFill = true) {
    this.view = view
    this.codes = shareEntries ? unfilled(Uint16Array, expectedCount) : null
    this.cache = shareEntries && lacksFill ? zeros(Int32Array, 1 << this.cacheBits) : null
    this.starts = unfilled(Int32Array, shareEntries ? 32 : expectedCount)
    this.lengths = unfilled(Int32Array, this.starts.length)
  }

  /** Adds `count` cells. The first runs from `bounds[at]` to `gap` bytes before `bounds[at + 1]`. */
  append(bounds: Int32Array, at: number, stride: number, gap: number, count: number): void {
    const stop = this.count + count
    if (this.codes && stop > this.codes.length) this.codes = resized(this.codes, Math.ceil(stop * 1.5))
    const origin = at - this.count * stride
    while (this.codes) {
      const from = origin + this.count * stride
      this.count = this.cache
        ? codeCachedCells(
            this.view,
            bounds,
            from,
            stride,
            gap,
            this.cache,
            this.cacheBits,
            this.codes,
            this.count,
            stop,
          )
        : codeKnownCells(
            this.view,
            bounds,
            from,
            stride,
            gap,
            this.table,
            this.shift,
            this.codes,
            this.count,
            stop,
          )
      if (this.count === stop) return
      this.codeOtherCells(this.codes, bounds, origin + this.count * stride, stride, gap, stop)
    }
    this.reserveEntries(stop)
    const { starts, lengths } = this
    for (let cell = this.count, from = origin + cell * stride; cell < stop; cell++, from += stride) {
      starts[cell] = bounds[from]
      lengths[cell] = bounds[from + 1] - gap - bounds[from]
    }
    this.count = this.entryCount = stop
  }

  /** How many cells each entry stands for, or null if each stands for one. */
  weights(): Int32Array | null {
    const { codes, count } = this
    if (!codes) return null
    const weights = zeros(Int32Array, this.entryCount)
    if (this.entryCount === 1) return weights.fill(count)
    for (let cell = 0; cell < count; cell++) weights[codes[cell]]++
    return weights
  }

  /** Takes one cell that the quick loops could not, and any long ones after it. */
  private codeOtherCells(
    codes: Uint16Array,
    bounds: Int32Array,
    at: number,
    stride: number,
    gap: number,
    stop: number,
  ): void {
    const { view } = this
    do {
      const start = bounds[at]
      const length = bounds[at + 1] - gap - start
      const long = length > INLINE_BYTES
      const low = long ? hashBytes(view, start, length) : view.getInt32(start, true) & LOW_MASK[length]
      const high = long
        ? -length
        : (view.getInt32(start + 4, true) & HIGH_MASK[length]) | ((length + 1) << 24)
      const { table } = this
      let slot = slotOf(low, high, this.shift)
      for (; table[slot | 1] !== 0; slot = (slot + SLOT_INTS) & (table.length - 1)) {
        if (table[slot] !== low || table[slot | 1] !== high) continue
        if (!long || sameBytes(view, start, this.starts[table[slot | 2]], length)) break
      }
      if (table[slot | 1] !== 0) codes[this.count++] = table[slot | 2]
      else if (this.entryCount === MAX_ENTRIES || this.entryBytes > MAX_ENTRY_BYTES)
        return this.stopSharing(codes)
      else codes[this.count++] = this.addEntry(slot, low, high, start, length)
      if (this.cache) this.remember(start, length, codes[this.count - 1])
      at += stride
    } while (this.count < stop && bounds[at + 1] - gap - bounds[at] > INLINE_BYTES)
  }

  private remember(start: number, length: number, entry: number): void {
    if (length > TINY_BYTES) return void (this.cache = null)
    // Two values in one slot keep pushing each other out, so the cache stays nearly empty.
    if (this.entryCount * 32 > 1 << this.cacheBits && this.cacheBits < 16)
      this.cache = zeros(Int32Array, 1 << (this.cacheBits += 2))
    const hash = Math.imul(this.view.getInt32(start, true) | FILL[length], GOLDEN)
    this.cache![hash >>> (32 - this.cacheBits)] = (hash << this.cacheBits) | (entry + 1)
  }

  private addEntry(slot: number, low: number, high: number, start: number, length: number): number {
    const entry = this.entryCount++
    this.reserveEntries(this.entryCount)
    this.starts[entry] = start
    this.lengths[entry] = length
    this.entryBytes += length
    this.table[slot] = low
    this.table[slot | 1] = high
    this.table[slot | 2] = entry
    // A collision costs a mispredicted branch, so the table stays at most a quarter full.
    if (this.entryCount * 4 * SLOT_INTS > this.table.length) this.growTable()
    return entry
  }

  private growTable(): void {
    const old = this.table
    const table = (this.table = zeros(Int32Array, old.length * 4))
    this.shift -= 2
    for (let from = 0; from < old.length; from += SLOT_INTS) {
      if (old[from + 1] === 0) continue
      let slot = slotOf(old[from], old[from + 1], this.shift)
      while (table[slot | 1] !== 0) slot = (slot + SLOT_INTS) & (table.length - 1)
      for (let part = 0; part < 3; part++) table[slot + part] = old[from + part]
    }
  }

  private reserveEntries(count: number): void {
    if (count <= this.starts.length) return
    this.starts = resized(this.starts, count * 2)
    this.lengths = resized(this.lengths, count * 2)
  }

  private stopSharing(codes: Uint16Array): void {
    const { starts, lengths } = this
    this.starts = unfilled(Int32Array, codes.length)
    this.lengths = unfilled(Int32Array, codes.length)
    for (let cell = 0; cell < this.count; cell++) {
      this.starts[cell] = starts[codes[cell]]
      this.lengths[cell] = lengths[codes[cell]]
    }
    this.entryCount = this.count
    this.codes = null
  }
}
