import { sameBytes } from '../text/search.ts'
import { resized } from './int-list.ts'

/** Codes are 16 bits wide. */
const MAX_ENTRIES = 0xffff
/** Past this many bytes of distinct values, a dictionary costs more than it saves. */
const MAX_ENTRY_BYTES = 1 << 20
/** A value this short is its own key: seven bytes and its length. */
const INLINE_BYTES = 7
const SLOT_INTS = 4

// Longer than they need be: V8 keeps arrays of over 64 bytes at a fixed address, which it compiles in.
const LOW_MASK = Int32Array.from({ length: 32 }, (_, length) => (length < 4 ? (1 << (8 * length)) - 1 : -1))
const HIGH_MASK = Int32Array.from({ length: 32 }, (_, length) => (length < 4 ? 0 : LOW_MASK[length - 4]))

function slotOf(low: number, high: number, shift: number): number {
  return (Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1) >>> shift) << 2
}

function hashBytes(view: DataView, start: number, length: number): number {
  const lastWord = start + length - 4
  let hash = view.getInt32(lastWord, true)
  for (let at = start; at < lastWord; at += 4) {
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ view.getInt32(at, true)
  }
  return hash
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
  private table: Int32Array = new Int32Array(32 * SLOT_INTS)
  private shift = 32 - 5

  constructor(view: DataView, expectedCount: number, shareEntries: boolean) {
    this.view = view
    this.codes = shareEntries ? new Uint16Array(expectedCount) : null
    this.starts = new Int32Array(shareEntries ? 32 : expectedCount)
    this.lengths = new Int32Array(this.starts.length)
  }

  /** Adds `count` cells. The first runs from `bounds[at]` to `gap` bytes before `bounds[at + 1]`. */
  append(bounds: Int32Array, at: number, stride: number, gap: number, count: number): void {
    const stop = this.count + count
    if (this.codes && stop > this.codes.length) this.codes = resized(this.codes, Math.ceil(stop * 1.5))
    const origin = at - this.count * stride
    while (this.codes) {
      this.count = this.codeKnownShortCells(
        this.codes,
        bounds,
        origin + this.count * stride,
        stride,
        gap,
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
    const weights = new Int32Array(this.entryCount)
    if (this.entryCount === 1) return weights.fill(count)
    for (let cell = 0; cell < count; cell++) weights[codes[cell]]++
    return weights
  }

  /** The hottest loop of an ingest. It makes no call, so that V8 keeps its state in registers. */
  private codeKnownShortCells(
    codes: Uint16Array,
    bounds: Int32Array,
    at: number,
    stride: number,
    gap: number,
    stop: number,
  ): number {
    const { view, table, shift } = this
    const mask = table.length - 1
    let cell = this.count
    for (; cell < stop; cell = (cell + 1) | 0, at = (at + stride) | 0) {
      const start = bounds[at]
      const length = (bounds[(at + 1) | 0] - gap - start) | 0
      if (length > INLINE_BYTES) return cell
      const low = view.getInt32(start, true) & LOW_MASK[length]
      const high = (view.getInt32((start + 4) | 0, true) & HIGH_MASK[length]) | ((length + 1) << 24)
      let slot = slotOf(low, high, shift)
      while (table[slot] !== low || table[slot | 1] !== high) {
        if (table[slot | 1] === 0) return cell
        slot = (slot + SLOT_INTS) & mask
      }
      codes[cell] = table[slot | 2]
    }
    return cell
  }

  /** Takes one cell that is new or long, and any long ones after it. */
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
      at += stride
    } while (this.count < stop && bounds[at + 1] - gap - bounds[at] > INLINE_BYTES)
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
    const table = (this.table = new Int32Array(old.length * 4))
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
    this.starts = new Int32Array(codes.length)
    this.lengths = new Int32Array(codes.length)
    for (let cell = 0; cell < this.count; cell++) {
      this.starts[cell] = starts[codes[cell]]
      this.lengths[cell] = lengths[codes[cell]]
    }
    this.entryCount = this.count
    this.codes = null
  }
}
