import { childrenOf, type DataType } from '../../../contract/data-type.ts'
import {
  bytesOf,
  copyBytes,
  isBytes,
  newValues,
  NO_VALUES,
  type Numbers,
  presentCount,
  type Vector,
  withoutCodes,
  wordsOf,
} from '../../vectors/vector.ts'
import { Unfit } from './layout.ts'

/** Of the items or bytes of one column in one batch. */
const MAX_ITEMS = 1 << 28

export function checkedCount(count: number): number {
  if (count > MAX_ITEMS) throw new Unfit(`a few rows hold over ${MAX_ITEMS >> 20} million items or bytes`)
  return count
}

export function presentSlots(present: Uint8Array): Int32Array {
  const slots = new Int32Array(presentCount({ length: present.length, present }))
  for (let slot = 0, next = 0; next < slots.length; slot++) {
    slots[next] = slot
    next += present[slot]
  }
  return slots
}

/** Copies the chosen values, of `width` bytes each, into `target`. */
export function pickFixed<Target extends Numbers>(
  source: Numbers,
  width: number,
  picks: Int32Array,
  target: Target,
): Target {
  if (width % 4 !== 0) {
    const from = bytesOf(source)
    const to = bytesOf(target)
    for (let index = 0; index < picks.length; index++)
      copyBytes(from, picks[index] * width, (picks[index] + 1) * width, to, index * width)
    return target
  }
  const from = wordsOf(source)
  const to = wordsOf(target)
  const words = width / 4
  if (words === 2) {
    for (let index = 0; index < picks.length; index++) {
      to[2 * index] = from[2 * picks[index]]
      to[2 * index + 1] = from[2 * picks[index] + 1]
    }
    return target
  }
  for (let word = 0; word < words; word++)
    for (let index = 0; index < picks.length; index++)
      to[index * words + word] = from[picks[index] * words + word]
  return target
}

/** A dictionary is picked from once for each batch. */
const knownRanks = new WeakMap<Uint8Array, Int32Array>()

/** Each slot's place among the present values, or -1. */
function ranksOf(present: Uint8Array): Int32Array {
  let ranks = knownRanks.get(present)
  if (ranks) return ranks
  knownRanks.set(present, (ranks = new Int32Array(present.length)))
  for (let slot = 0, next = 0; slot < present.length; slot++) ranks[slot] = present[slot] ? next++ : -1
  return ranks
}

/** The offsets of lists that start and end anywhere, and the slots of their items. */
export function spansOf(starts: Int32Array, sizes: Int32Array): { offsets: Int32Array; items: Int32Array } {
  const offsets = new Int32Array(sizes.length + 1)
  for (let index = 0; index < sizes.length; index++)
    offsets[index + 1] = checkedCount(offsets[index] + sizes[index])
  const items = new Int32Array(offsets[sizes.length])
  for (let index = 0; index < sizes.length; index++)
    for (let item = 0; item < sizes[index]; item++) items[offsets[index] + item] = starts[index] + item
  return { offsets, items }
}

function pickValues(type: DataType, vector: Vector, picks: Int32Array): Omit<Vector, 'length' | 'present'> {
  const { values, offsets, codes } = vector
  const pickChildren = (slots: Int32Array): Vector[] =>
    childrenOf(type).map((child, place) => pick(child.type, vector.children[place], slots))
  if (codes) return { ...vector, codes: pickFixed(codes, 4, picks, new Int32Array(picks.length)) }
  if (isBytes(type)) return { ...vector, codes: picks }
  if (offsets) {
    const starts = picks.map((index) => offsets[index])
    const sizes = picks.map((index) => offsets[index + 1] - offsets[index])
    const spans = spansOf(starts, sizes)
    return { values: NO_VALUES, offsets: spans.offsets, children: pickChildren(spans.items) }
  }
  const width = newValues(type, 1).byteLength
  return {
    values: pickFixed(values, width, picks, newValues(type, picks.length)),
    children: pickChildren(picks),
  }
}

/** The chosen slots, where -1 gives a missing value. Text and binary get codes, so repeats take no room. */
export function pick(type: DataType, vector: Vector, slots: Int32Array): Vector {
  const ranks = vector.present && ranksOf(vector.present)
  const { length } = slots
  if (!ranks && !slots.includes(-1)) return { ...pickValues(type, vector, slots), length, present: null }
  const present = new Uint8Array(length)
  const picks = new Int32Array(length)
  let count = 0
  for (let index = 0; index < length; index++) {
    const rank = ranks && slots[index] >= 0 ? ranks[slots[index]] : slots[index]
    if (rank < 0) continue
    present[index] = 1
    picks[count++] = rank
  }
  return { ...pickValues(type, vector, picks.subarray(0, count)), length, present }
}

/** For slots that never repeat, where codes would save nothing. */
export function pickOnce(type: DataType, vector: Vector, slots: Int32Array): Vector {
  const picked = pick(type, vector, slots)
  return vector.codes ? picked : withoutCodes(picked)
}

/** Gives a vector that has a slot for each 1 in `present` a missing slot for each 0. */
export function spread(vector: Vector, present: Uint8Array | null): Vector {
  if (!present) return vector
  const inner = vector.present
  if (!inner) return { ...vector, length: present.length, present }
  const both = new Uint8Array(present.length)
  for (let slot = 0, next = 0; slot < present.length; slot++) if (present[slot]) both[slot] = inner[next++]
  return { ...vector, length: present.length, present: both }
}
