import { areAllInArena, hasRoomToSpare, resized, unfilled, zeros } from './arena.ts'
import {
  areSameLong,
  codeCached,
  codeKnown,
  codeKnownLong,
  codeKnownOrNew,
  highKey,
  INLINE_BYTES,
  longHash,
  lowKey,
  type Run,
  SLOT_INTS,
  slotOf,
  TINY_BYTES,
  tinyHash,
} from './coding.ts'
import type { Places } from './nesting.ts'
import { inRuns } from './runs.ts'

/** Codes are 16 bits wide. */
const MAX_ENTRIES = 0xffff
/** Past this many bytes of distinct values, a dictionary costs more than it saves. */
const MAX_ENTRY_BYTES = 1 << 20
/** Codes are packed eight at a time. */
const SPARE_CODES = 8
/** For fewer cells, filling a cache takes longer than it saves. */
const CELLS_TO_CACHE = 8192
/** A collision costs a mispredicted branch, so the table for this many cells starts large, and stays a quarter full. */
const CELLS_TO_SPREAD = 1024

/** If so many cells hold next to no repeat, a long column has too many different values for a dictionary. */
export const SAMPLE_CELLS = 4096
export const MOSTLY_DIFFERENT = 0.98

/** Each of four neighbouring cells has a tally of its own, so that a run of one value need not wait for itself. */
function tallyCodes(
  { codes, tallies }: { codes: Uint16Array; tallies: Int32Array },
  from: number,
  to: number,
): void {
  for (let cell = from; cell < to; cell++) tallies[(codes[cell] << 2) | (cell & 3)]++
}

function countCodes(codes: Uint16Array, count: number, entryCount: number): Int32Array {
  const tallies = zeros(Int32Array, entryCount * 4)
  inRuns(count, tallyCodes, { codes, tallies })
  const weights = new Int32Array(entryCount)
  for (let at = 0; at < tallies.length; at++) weights[at >> 2] += tallies[at]
  return weights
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
  private hasLongEntries = false
  /** Not in the arena, since it may be made during work whose memory is then taken back. */
  private weights?: Int32Array
  /** Open addressing. */
  private table: Int32Array
  private shift: number
  /** Remembers tiny values, while the column has no others. */
  private cache: Int32Array | null
  private cacheBits = 8
  /** The number of entries at which a column that has hardly repeated stops sharing them. */
  private judgedAt = -1

  /** Up to this many cells, each could be a new entry with no array having to grow. */
  private roomFor = 0

  /** `lacksFill` promises that no cell which will be kept holds the byte 0xFF. */
  constructor(view: DataView, expectedCount: number, shareEntries: boolean, lacksFill = true) {
    this.view = view
    const slotBits = shareEntries && expectedCount >= CELLS_TO_SPREAD ? 9 : 5
    this.table = zeros(Int32Array, SLOT_INTS << slotBits)
    this.shift = 32 - slotBits
    this.codes = shareEntries ? unfilled(Uint16Array, expectedCount + SPARE_CODES) : null
    this.cache =
      shareEntries && lacksFill && expectedCount >= CELLS_TO_CACHE
        ? zeros(Int32Array, 1 << this.cacheBits)
        : null
    this.starts = unfilled(Int32Array, shareEntries ? 32 : expectedCount)
    this.lengths = unfilled(Int32Array, this.starts.length)
  }

  /** For a column of about `count` cells that has no use for entries unless its values repeat. */
  givingUpEarly(count: number): this {
    if (count > 4 * SAMPLE_CELLS) this.judgedAt = SAMPLE_CELLS
    return this
  }

  /** For a column that is still empty, and whose memory is soon taken back. It makes a short one quicker. */
  withRoomFor(count: number): this {
    if (!this.codes || count >= CELLS_TO_CACHE) return this
    this.roomFor = count
    this.shift = Math.clz32(count * 2 + 1)
    this.table = zeros(Int32Array, SLOT_INTS << (32 - this.shift))
    this.reserveEntries(count)
    return this
  }

  /** Adds `count` cells. `bounds` must be in the arena. The first runs from `bounds[at]` to `gap` bytes before `bounds[at + 1]`. */
  append(bounds: Int32Array, at: number, stride: number, gap: number, count: number): void {
    const stop = this.count + count
    const origin = at - this.count * stride
    if (this.codes) this.codeCells(bounds, origin, stride, gap, stop)
    if (this.count < stop) this.listCells(bounds, origin, stride, gap, stop)
  }

  /** These cells at `places` among `count`, of which the others are absent. */
  spread(places: Places, count: number): Cells {
    if (this.count === count) return this
    const { codes, starts, lengths, entryCount } = this
    const spread = new Cells(this.view, count, codes !== null, false)
    const scatter = (from: Uint16Array | Int32Array, to: Uint16Array | Int32Array, absent: number): void => {
      to.fill(absent)
      if (typeof places === 'number') to.set(from.subarray(0, this.count))
      else for (let cell = 0; cell < this.count; cell++) to[places[cell]] = from[cell]
    }
    spread.count = count
    spread.entryCount = codes ? entryCount + 1 : count
    if (codes) {
      spread.starts = resized(starts.subarray(0, entryCount), entryCount + 1).fill(0, entryCount)
      spread.lengths = resized(lengths.subarray(0, entryCount), entryCount + 1).fill(0, entryCount)
      scatter(codes, spread.codes!, entryCount)
    } else {
      scatter(starts, spread.starts, 0)
      scatter(lengths, spread.lengths, 0)
    }
    return spread
  }

  /** How many cells an entry stands for. The first call counts them all, so it is best avoided. */
  weightOf(entry: number): number {
    if (!this.codes) return 1
    if (this.entryCount === 1) return this.count
    return (this.weights ??= countCodes(this.codes, this.count, this.entryCount))[entry]
  }

  /** `origin` is where in `bounds` the column's first cell would be. Ends early if the column stops sharing. */
  private codeCells(bounds: Int32Array, origin: number, stride: number, gap: number, stop: number): void {
    if (stop + SPARE_CODES > this.codes!.length)
      this.codes = resized(this.codes!, Math.ceil(stop * 1.5) + SPARE_CODES)
    while (this.codes && this.count < stop) {
      if (areAllInArena()) {
        const codes = this.codes.byteOffset
        const run = { text: this.view, stride: stride * 4, gap, stop: codes + stop * 2 }
        const from = bounds.byteOffset + (origin + this.count * stride) * 4
        const code = codes + this.count * 2
        const stopped = this.cache
          ? codeCached(run, from, code, this.cache.byteOffset, this.cacheBits)
          : stop <= this.roomFor
            ? this.codeIntoRoom(run, from, code)
            : (this.hasLongEntries ? codeKnownLong : codeKnown)(
                run,
                from,
                code,
                this.table.byteOffset,
                this.shift,
              )
        this.count = (stopped - codes) >> 1
      }
      const at = origin + this.count * stride
      if (this.count < stop) this.codeOtherCell(this.codes, bounds[at], bounds[at + 1] - gap - bounds[at])
    }
  }

  private listCells(bounds: Int32Array, origin: number, stride: number, gap: number, stop: number): void {
    this.reserveEntries(stop)
    const { starts, lengths, count: first } = this
    this.count = this.entryCount = stop
    for (let cell = first, from = origin + cell * stride; cell < stop; cell++, from += stride) {
      starts[cell] = bounds[from]
      lengths[cell] = bounds[from + 1] - gap - bounds[from]
    }
  }

  private codeIntoRoom(run: Run, from: number, code: number): number {
    const entries = {
      starts: this.starts.byteOffset,
      lengths: this.lengths.byteOffset,
      count: this.entryCount,
    }
    const stopped = codeKnownOrNew(run, from, code, this.table.byteOffset, this.shift, entries)
    this.entryCount = entries.count
    return stopped
  }

  /** Takes a cell that the quick loops could not. */
  private codeOtherCell(codes: Uint16Array, start: number, length: number): void {
    const { table, view } = this
    const isLong = length > INLINE_BYTES
    const low = isLong ? longHash(view, start, length) : lowKey(view, start, length)
    const high = isLong ? (0 - length) | 0 : highKey(view, start, length)
    let slot = slotOf(low, high, this.shift)
    for (; table[slot | 1] !== 0; slot = (slot + SLOT_INTS) & (table.length - 1)) {
      if (table[slot] !== low || table[slot | 1] !== high) continue
      if (!isLong || areSameLong(view, start, table[slot | 3], length)) break
    }
    if (table[slot | 1] !== 0) codes[this.count++] = table[slot | 2]
    else if (this.isFull()) return this.stopSharing(codes)
    else codes[this.count++] = this.addEntry(slot, low, high, start, length)
    if (this.cache) this.remember(start, length, codes[this.count - 1])
  }

  private isFull(): boolean {
    if (this.entryCount === this.judgedAt && this.entryCount > this.count * MOSTLY_DIFFERENT) return true
    return this.entryCount === MAX_ENTRIES || this.entryBytes > MAX_ENTRY_BYTES || !hasRoomToSpare()
  }

  private remember(start: number, length: number, entry: number): void {
    if (length > TINY_BYTES) return void (this.cache = null)
    // Two values in one slot keep pushing each other out, so the cache stays nearly empty.
    if (this.entryCount * 32 > 1 << this.cacheBits && this.cacheBits < 16)
      this.cache = zeros(Int32Array, 1 << (this.cacheBits += 2))
    const hash = tinyHash(this.view, start, length)
    this.cache![hash >>> (32 - this.cacheBits)] = (hash << this.cacheBits) | (entry + 1)
  }

  private addEntry(slot: number, low: number, high: number, start: number, length: number): number {
    const entry = this.entryCount++
    this.reserveEntries(this.entryCount)
    this.starts[entry] = start
    this.lengths[entry] = length
    this.entryBytes += length
    this.hasLongEntries ||= length > INLINE_BYTES
    this.table[slot] = low
    this.table[slot | 1] = high
    this.table[slot | 2] = entry
    this.table[slot | 3] = start
    const slotsPerEntry = this.codes!.length < CELLS_TO_SPREAD ? 1.5 : 4
    if (this.entryCount * slotsPerEntry * SLOT_INTS > this.table.length) this.growTable()
    return entry
  }

  private growTable(): void {
    const old = this.table
    const table = (this.table = zeros(Int32Array, old.length * 2))
    this.shift--
    for (let from = 0; from < old.length; from += SLOT_INTS) {
      if (old[from + 1] === 0) continue
      let slot = slotOf(old[from], old[from + 1], this.shift)
      while (table[slot | 1] !== 0) slot = (slot + SLOT_INTS) & (table.length - 1)
      for (let part = 0; part < SLOT_INTS; part++) table[slot + part] = old[from + part]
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
    this.entryCount = this.count
    this.codes = null
    for (let cell = 0; cell < this.count; cell++) {
      this.starts[cell] = starts[codes[cell]]
      this.lengths[cell] = lengths[codes[cell]]
    }
  }
}
