// The keys of short values, and the hottest loops of an ingest, which look them up. The loops make no call and hold
// no other loop, so that V8 keeps their state in registers. Their places are byte offsets in the arena.
// Array destructuring would hide from V8 that the arena is a constant.

import { ARENA } from './arena.ts'

/** A value this short is its own key: seven bytes and its length. */
export const INLINE_BYTES = 7
/** A value this short fits one word, and so has a quicker way. */
export const TINY_BYTES = 4
/** A slot holds a key's two halves, its entry and that entry's start. A high half of 0 marks it free. */
export const SLOT_INTS = 4
const GOLDEN = 0x9e3779b1 | 0

/** The bits of a word from its byte `length` up, for a length of 0 to 4. Shifts count modulo 32, so it takes two. */
function beyond(length: number): number {
  return (-1 << (length << 2)) << (length << 2)
}

export function lowKey(text: DataView, start: number, length: number): number {
  return text.getInt32(start, true) & ~(beyond(length) & ((length - 5) >> 31))
}

export function highKey(text: DataView, start: number, length: number): number {
  const bytes = text.getInt32((start + 4) | 0, true) & ~(-1 << (length << 3)) & ((4 - length) >> 31)
  return bytes | ((length + 1) << 24)
}

export function slotOf(low: number, high: number, shift: number): number {
  return (Math.imul(low ^ Math.imul(high, 0x85ebca6b), GOLDEN) >>> shift) << 2
}

/** Differs for any two tiny values. The word is filled up with 0xFF, which is in no UTF-8 text. */
export function tinyHash(text: DataView, start: number, length: number): number {
  return Math.imul(text.getInt32(start, true) | beyond(length), GOLDEN)
}

// Longer values are taken as their first two words, their last two, and any between. Up to 16 bytes, that needs no
// branch on their length.

function mixed(hash: number, word: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ word
}

/** The low half of a longer value's key. The high half is minus its length. */
export function longHash(text: DataView, start: number, length: number): number {
  const tail = (start + length - 8) | 0
  let hash = mixed(text.getInt32(tail, true), text.getInt32((tail + 4) | 0, true))
  for (let at = (start + 8) | 0; at < tail; at = (at + 4) | 0) hash = mixed(hash, text.getInt32(at, true))
  return mixed(mixed(hash, text.getInt32(start, true)), text.getInt32((start + 4) | 0, true))
}

function differenceAt(text: DataView, at: number, distance: number): number {
  return text.getInt32(at | 0, true) ^ text.getInt32((at + distance) | 0, true)
}

export function areSameLong(text: DataView, start: number, other: number, length: number): boolean {
  const distance = (other - start) | 0
  const tail = (start + length - 8) | 0
  let difference = differenceAt(text, start, distance) | differenceAt(text, start + 4, distance)
  for (let at = (start + 8) | 0; at < tail; at = (at + 4) | 0) difference |= differenceAt(text, at, distance)
  return (difference | differenceAt(text, tail, distance) | differenceAt(text, tail + 4, distance)) === 0
}

/** A run of cells to code: where their bounds are, and where their codes go. */
export interface Run {
  text: DataView
  stride: number
  gap: number
  stop: number
}

/**
 * Codes tiny values from a cache of `1 << bits` words. A word's place and its top bits together are a whole hash,
 * and its low bits are the entry plus 1. Stops at the first cell that needs more, and gives the place of its code.
 */
export function codeCached(
  run: Run,
  firstBounds: number,
  firstCode: number,
  cache: number,
  bits: number,
): number {
  const memory = ARENA
  const text = run.text
  const stride = run.stride | 0
  const gap = run.gap | 0
  const stop = run.stop | 0
  const base = cache | 0
  const shift = (32 - bits) | 0
  const size = 1 << bits
  let code = firstCode | 0
  for (let at = firstBounds | 0; code < stop; code = (code + 2) | 0, at = (at + stride) | 0) {
    const start = memory.getInt32(at, true)
    const length = (((memory.getInt32((at + 4) | 0, true) - gap) | 0) - start) | 0
    if (length > TINY_BYTES) break
    const hash = tinyHash(text, start, length)
    const found = memory.getInt32((base + ((hash >>> shift) << 2)) | 0, true) ^ Math.imul(hash, size)
    if (found <= 0 || found >= size) break
    memory.setInt16(code, (found - 1) | 0, true)
  }
  return code
}

/** The same for inline values, from the column's table. */
export function codeKnown(
  run: Run,
  firstBounds: number,
  firstCode: number,
  table: number,
  shift: number,
): number {
  const memory = ARENA
  const text = run.text
  const stride = run.stride | 0
  const gap = run.gap | 0
  const stop = run.stop | 0
  const base = table | 0
  const slotMask = ((SLOT_INTS << (32 - shift)) - 1) | 0
  let code = firstCode | 0
  for (let at = firstBounds | 0, probe = 0; code < stop;) {
    const start = memory.getInt32(at, true)
    const length = (((memory.getInt32((at + 4) | 0, true) - gap) | 0) - start) | 0
    if (length > INLINE_BYTES) break
    const low = lowKey(text, start, length)
    const high = highKey(text, start, length)
    const slot = (base + (((slotOf(low, high, shift) + probe) & slotMask) << 2)) | 0
    const found = memory.getInt32((slot + 4) | 0, true)
    if (found === high && memory.getInt32(slot, true) === low) {
      memory.setInt16(code, memory.getInt32((slot + 8) | 0, true), true)
      code = (code + 2) | 0
      at = (at + stride) | 0
      probe = 0
    } else if (found === 0) break
    else probe = (probe + SLOT_INTS) | 0
  }
  return code
}

/** The same for values of any length. */
export function codeKnownLong(
  run: Run,
  firstBounds: number,
  firstCode: number,
  table: number,
  shift: number,
): number {
  const memory = ARENA
  const text = run.text
  const slotMask = ((SLOT_INTS << (32 - shift)) - 1) | 0
  let code = firstCode | 0
  for (let at = firstBounds | 0; code < run.stop; code = (code + 2) | 0, at = (at + run.stride) | 0) {
    const start = memory.getInt32(at, true)
    const length = (((memory.getInt32((at + 4) | 0, true) - run.gap) | 0) - start) | 0
    const isLong = length > INLINE_BYTES
    const low = isLong ? longHash(text, start, length) : lowKey(text, start, length)
    const high = isLong ? (0 - length) | 0 : highKey(text, start, length)
    let slot = (table + (slotOf(low, high, shift) << 2)) | 0
    for (
      let found;
      (found = memory.getInt32((slot + 4) | 0, true)) !== high || memory.getInt32(slot, true) !== low;
    ) {
      if (found === 0) return code
      slot = (table + ((slot - table + 16) & (slotMask << 2))) | 0
    }
    if (isLong && !areSameLong(text, start, memory.getInt32((slot + 12) | 0, true), length)) break
    memory.setInt16(code, memory.getInt32((slot + 8) | 0, true), true)
  }
  return code
}

/** Where a short column's entries go. `count` is how many there are, and is kept current. */
export interface Entries {
  starts: number
  lengths: number
  count: number
}

/**
 * The same where the table and the entries have room for every cell to differ. In a short column many values are new,
 * and which ones cannot be guessed, so each cell is written as if it were, and counted only if it is.
 */
export function codeKnownOrNew(
  run: Run,
  firstBounds: number,
  firstCode: number,
  table: number,
  shift: number,
  entries: Entries,
): number {
  const memory = ARENA
  const text = run.text
  const stride = run.stride | 0
  const gap = run.gap | 0
  const stop = run.stop | 0
  const base = table | 0
  const starts = entries.starts | 0
  const lengths = entries.lengths | 0
  const slotMask = ((SLOT_INTS << (32 - shift)) - 1) | 0
  let next = entries.count | 0
  let code = firstCode | 0
  for (let at = firstBounds | 0, probe = 0; code < stop;) {
    const start = memory.getInt32(at, true)
    const length = (((memory.getInt32((at + 4) | 0, true) - gap) | 0) - start) | 0
    if (length > INLINE_BYTES) break
    const low = lowKey(text, start, length)
    const high = highKey(text, start, length)
    const slot = (base + (((slotOf(low, high, shift) + probe) & slotMask) << 2)) | 0
    const found = memory.getInt32((slot + 4) | 0, true)
    const isTaken = (found | ((0 - found) | 0)) >> 31
    if ((((found ^ high) | (memory.getInt32(slot, true) ^ low)) & isTaken) !== 0) {
      probe = (probe + SLOT_INTS) | 0
      continue
    }
    const entry = memory.getInt32((slot + 8) | 0, true) | (next & ~isTaken)
    memory.setInt32(slot, low, true)
    memory.setInt32((slot + 4) | 0, high, true)
    memory.setInt32((slot + 8) | 0, entry, true)
    memory.setInt32((starts + (next << 2)) | 0, start, true)
    memory.setInt32((lengths + (next << 2)) | 0, length, true)
    memory.setInt16(code, entry, true)
    next = (next + 1 + isTaken) | 0
    code = (code + 2) | 0
    at = (at + stride) | 0
    probe = 0
  }
  entries.count = next
  return code
}
