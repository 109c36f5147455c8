import { childrenOf } from '../../../contract/data-type.ts'
import {
  bytesOf,
  copyBytes,
  missingVector,
  NO_VALUES,
  presentCount,
  type Vector,
  wordsOf,
} from '../../vectors/vector.ts'
import type { ArrowArray, Body } from './arrays.ts'
import { evenOffsets, fixedVector } from './fixed-values.ts'
import { type ArrowField, type FixedLayout, type Layout, Unfit } from './layout.ts'
import { int64At } from './messages.ts'
import { checkedCount, pick, pickFixed, pickOnce, presentSlots, spansOf, spread } from './pick.ts'

export interface Context {
  body: Body
  dictionary(id: number, entries: ArrowField): Vector
}

/** Some consecutive slots of an array. */
interface Range {
  context: Context
  array: ArrowArray
  start: number
  count: number
  /** Those that are present, counted from `start`. Null if all are. */
  slots: Int32Array | null
}

const VIEW_BYTES = 16
const INLINE_BYTES = 12
const OUT_OF_RANGE = 'an offset or index is out of range'

function readBits(body: Body, buffer: number, start: number, count: number): Uint8Array {
  const bytes = body.read(buffer, Math.floor(start / 8), Math.ceil((start + count) / 8))
  const words = new Int32Array(2 * bytes.length)
  // The product holds four bits once at each byte.
  for (let index = 0; index < bytes.length; index++) {
    words[2 * index] = ((bytes[index] & 15) * 0x204081) & 0x01010101
    words[2 * index + 1] = ((bytes[index] >> 4) * 0x204081) & 0x01010101
  }
  return new Uint8Array(words.buffer, start % 8, count)
}

/** The values of the present slots. What a missing slot holds is arbitrary. */
function readFixed({ context, array, start, count, slots }: Range, width: number, place = 0): Uint8Array {
  checkedCount((count * width) / 4)
  const bytes = context.body.read(array.buffers[place], start * width, (start + count) * width, 8)
  return slots ? pickFixed(bytes, width, slots, new Uint8Array(slots.length * width)) : bytes
}

/** Signed numbers of 4 or 8 bytes, counted from the least of them. */
function rebased(bytes: Uint8Array, width: number): { base: number; numbers: Int32Array; most: number } {
  const words = wordsOf(bytes)
  const numbers = new Int32Array(bytes.length / width)
  const numberAt = (index: number): number =>
    width === 4 ? words[index] : (words[2 * index] >>> 0) + words[2 * index + 1] * 2 ** 32
  let base = numbers.length > 0 ? numberAt(0) : 0
  let last = base
  for (let index = 0; index < numbers.length; index++) {
    const number = numberAt(index)
    if (number < base) base = number
    if (number > last) last = number
  }
  if (base < 0) throw new Error(OUT_OF_RANGE)
  for (let index = 0; index < numbers.length; index++) numbers[index] = numberAt(index) - base
  return { base, numbers, most: last - base }
}

/** The low words suffice, since a range spans less than 2^31. */
function risingFromZero(words: Int32Array, stride: number): Int32Array {
  const offsets = new Int32Array(words.length / stride)
  const first = words[0]
  for (let index = 1, last = 0; index < offsets.length; index++) {
    const offset = (words[index * stride] - first) | 0
    if (offset < last) throw new Error('offsets run backwards')
    offsets[index] = last = offset
  }
  return offsets
}

function readOffsets(range: Range, width: number): { base: number; offsets: Int32Array } {
  const { count, array } = range
  const stored = bytesOf(readFixed({ ...range, count: count + 1, slots: null }, width))
  const [base, end] = [0, count * width].map((at) =>
    width === 4 ? stored.readInt32LE(at) : int64At(stored, at),
  )
  checkedCount(array.field.layout.kind === 'list' ? end - base : (end - base) / 4)
  const offsets = risingFromZero(wordsOf(stored), width / 4)
  if (offsets[count] !== end - base) throw new Error(OUT_OF_RANGE)
  return { base, offsets }
}

/** Drops the missing slots of text or lists. They are nearly always empty, and then the contents stay. */
function withoutGaps({ array, slots }: Range, all: Vector): Vector {
  if (!slots) return all
  const stored = all.offsets!
  const offsets = new Int32Array(slots.length + 1)
  for (let index = 0; index < slots.length; index++)
    offsets[index + 1] = offsets[index] + stored[slots[index] + 1] - stored[slots[index]]
  return offsets[slots.length] === stored[all.length]
    ? { ...all, length: slots.length, offsets }
    : pickOnce(array.field.type, all, slots)
}

function nested(length: number, children: Vector[], offsets?: Int32Array): Vector {
  return { length, present: null, values: NO_VALUES, offsets, children }
}

function lists(range: Range, base: number, offsets: Int32Array): Vector {
  const { context, array, count } = range
  const items = toVector(context, array.children[0], base, offsets[count])
  if (array.field.type.kind === 'list') return withoutGaps(range, nested(count, [items], offsets))
  if (presentCount(items) < items.length || presentCount(items.children[0]) < items.length)
    throw new Error('a key of a map is missing')
  return withoutGaps(range, nested(count, items.children, offsets))
}

function listViews(range: Range, width: number): Vector {
  const starts = rebased(readFixed(range, width), width)
  const sizes = rebased(readFixed(range, width, 1), width)
  checkedCount(starts.most + sizes.base + sizes.most)
  const lengths = sizes.numbers.map((size) => size + sizes.base)
  const { offsets, items } = spansOf(starts.numbers, lengths)
  const [child] = range.array.children
  const reach = items.reduce((most, item) => Math.max(most, item + 1), 0)
  const reached = toVector(range.context, child, starts.base, reach)
  return nested(lengths.length, [pick(child.field.type, reached, items)], offsets)
}

function views(range: Range): Vector {
  const { context, array } = range
  const bytes = readFixed(range, VIEW_BYTES)
  // A length, then the value itself, or else its first bytes, its buffer and its start.
  const words = wordsOf(bytes)
  const length = bytes.length / VIEW_BYTES
  const offsets = new Int32Array(length + 1)
  const starts = new Float64Array(array.buffers.length - 1).fill(Infinity)
  const ends = new Float64Array(starts.length)
  for (let index = 0; index < length; index++) {
    const size = words[4 * index]
    if (size < 0) throw new Error(OUT_OF_RANGE)
    offsets[index + 1] = checkedCount(offsets[index] + size)
    if (size <= INLINE_BYTES) continue
    const buffer = words[4 * index + 2]
    if (buffer < 0 || buffer >= starts.length) throw new Error(OUT_OF_RANGE)
    starts[buffer] = Math.min(starts[buffer], words[4 * index + 3])
    ends[buffer] = Math.max(ends[buffer], words[4 * index + 3] + size)
  }
  const data = Array.from(starts, (start, buffer) =>
    start === Infinity ? NO_VALUES : context.body.read(array.buffers[buffer + 1], start, ends[buffer]),
  )
  const values = new Uint8Array(offsets[length])
  for (let index = 0; index < length; index++) {
    const size = words[4 * index]
    const isInline = size <= INLINE_BYTES
    const buffer = words[4 * index + 2]
    const start = isInline ? index * VIEW_BYTES + 4 : words[4 * index + 3] - starts[buffer]
    copyBytes(isInline ? bytes : data[buffer], start, start + size, values, offsets[index])
  }
  return { length, present: null, values, offsets, children: [] }
}

function struct({ context, array, start, count, slots }: Range): Vector {
  const length = slots?.length ?? count
  if (array.children.length === 0) {
    const entry = { values: Buffer.from('{}'), offsets: Int32Array.of(0, 2) }
    return { ...nested(length, []), ...entry, codes: new Int32Array(length) }
  }
  const children = array.children.map((child) => {
    const all = toVector(context, child, start, count)
    return slots ? pickOnce(child.field.type, all, slots) : all
  })
  return nested(length, children)
}

function union(range: Range, { isDense, ids }: Layout & { kind: 'union' }): Vector {
  const { context, array, start, slots } = range
  const { type } = array.field
  const chosen = readFixed(range, 1)
  if (chosen.some((id) => !ids.includes(id))) throw new Error('a value is in no branch of its union')
  const places = isDense ? wordsOf(readFixed(range, 4, 1)) : null
  const branches = array.children.flatMap((child, branch) => {
    if (child.field.type.kind === 'null') return []
    const isChosen = chosen.map((id) => Number(id === ids[branch]))
    const own = presentSlots(isChosen).map((index) => places?.[index] ?? slots?.[index] ?? index)
    const { base, numbers, most } = rebased(new Uint8Array(own.buffer), 4)
    const reached = toVector(context, child, base + (isDense ? 0 : start), own.length && most + 1)
    return [spread(pick(child.field.type, reached, numbers), isChosen)]
  })
  if (branches.length < 2) return branches[0] ?? missingVector(type, chosen.length)
  const present = new Uint8Array(chosen.length)
  for (const branch of branches) branch.present!.forEach((isPresent, index) => (present[index] |= isPresent))
  const filled = presentSlots(present)
  const children = childrenOf(type).map((field, place) => pick(field.type, branches[place], filled))
  return spread(nested(filled.length, children), present)
}

/** Integers of any width. Those of over 31 bits come out negative. */
function asIndices({ values }: Vector): Int32Array {
  if (values instanceof Int32Array) return values
  const words = wordsOf(values)
  const indices = new Int32Array(values.length)
  for (let index = 0; index < indices.length; index++)
    indices[index] = words[2 * index + 1] ? -1 : words[2 * index]
  return indices
}

function runs({ context, array, start, count }: Range): Vector {
  const [runEnds, values] = array.children
  if (start + count >= 2 ** 31) throw new Unfit('a batch of runs has over 2 billion rows')
  const ends = asIndices(toVector(context, runEnds, 0, runEnds.length))
  const first = ends.findIndex((end) => end > start)
  const slots = new Int32Array(count)
  let run = first
  for (let filled = 0; filled < count; run++) {
    const end = ends[run] - start
    if (!(end > filled)) throw new Error('the runs are out of order or too short')
    slots.fill(run - first, filled, end)
    filled = end
  }
  return pick(array.field.type, toVector(context, values, first, run - first), slots)
}

function fixed(range: Range, { type, layout }: ArrowField): Vector {
  const bytes = readFixed(range, (layout as FixedLayout).width)
  return fixedVector(type, layout as FixedLayout, bytes, range.slots?.length ?? range.count)
}

function dictionary(range: Range, { id, index, entries }: Layout & { kind: 'dictionary' }): Vector {
  const indices = asIndices(fixed(range, index))
  const all = range.context.dictionary(id, entries)
  for (let at = 0; at < indices.length; at++)
    if (indices[at] < 0 || indices[at] >= all.length) throw new Error('an index is not in the dictionary')
  return pick(entries.type, all, indices)
}

/** A slot for each present slot of the range. */
function presentValues(range: Range): Vector {
  const { context, array, start, count, slots } = range
  const { layout, type } = array.field
  switch (layout.kind) {
    case 'null':
      return missingVector(type, count)
    case 'bits': {
      const all = { ...nested(count, []), values: readBits(context.body, array.buffers[0], start, count) }
      return slots ? pick(type, all, slots) : all
    }
    case 'fixed':
      return fixed(range, array.field)
    case 'bytes': {
      const { base, offsets } = readOffsets(range, layout.width)
      const values = context.body.read(array.buffers[1], base, base + offsets[count])
      return withoutGaps(range, { ...nested(count, [], offsets), values })
    }
    case 'views':
      return views(range)
    case 'list': {
      const { base, offsets } = readOffsets(range, layout.width)
      return lists(range, base, offsets)
    }
    case 'fixed-list':
      checkedCount(count * layout.size)
      return lists(range, start * layout.size, evenOffsets(count, layout.size))
    case 'list-views':
      return listViews(range, layout.width)
    case 'struct':
      return struct(range)
    case 'union':
      return union(range, layout)
    case 'runs':
      return runs(range)
    case 'dictionary':
      return dictionary(range, layout)
  }
}

/** `count` slots of an array, from `start`. */
export function toVector(context: Context, array: ArrowArray, start: number, count: number): Vector {
  if (count === 0) return missingVector(array.field.type, 0)
  if (!(start >= 0 && start + count <= array.length)) throw new Error(OUT_OF_RANGE)
  checkedCount(count)
  const { validity, nullCount } = array
  const present = validity !== null && nullCount > 0 ? readBits(context.body, validity, start, count) : null
  const slots = present && presentSlots(present)
  if (slots?.length === 0) return missingVector(array.field.type, count)
  return spread(presentValues({ context, array, start, count, slots }), present)
}
