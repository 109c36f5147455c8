import { childrenOf, type DataType } from '../../../contract/data-type.ts'
import type { Allocate } from '../../vectors/recycled.ts'
import {
  bytesOf,
  isBytes,
  newValues,
  NO_VALUES,
  presentCount,
  type Vector,
  viewOf,
  withoutCodes,
  wordsOf,
} from '../../vectors/vector.ts'
import { resizedWords } from './fixed-values.ts'
import { spread } from './pick.ts'

/** A batch's arrays and buffers, in the order in which Arrow lists them. */
export interface FlatArrays {
  nodes: { length: number; nullCount: number }[]
  buffers: Uint8Array[]
  allocate: Allocate
}

function packBits(bits: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(Math.ceil(bits.length / 8))
  const view = viewOf(bits)
  const whole = bits.length >> 3
  for (let index = 8 * whole; index < bits.length; index++) bytes[whole] |= bits[index] << (index & 7)
  // The product gathers the low bits of four bytes in its top byte.
  for (let at = 0; at < whole; at++)
    bytes[at] =
      Math.imul(view.getInt32(8 * at, true) | (view.getInt32(8 * at + 4, true) << 4), 0x01020408) >>> 24
  return bytes
}

/** In Arrow a missing value takes the room of any other. */
function spreadWords(
  words: Int32Array,
  size: number,
  present: Uint8Array | null,
  allocate: Allocate,
): Int32Array {
  if (!present) return words
  const slots = wordsOf(allocate(4 * present.length * size).fill(0))
  for (let slot = 0, next = 0; next < words.length; slot++) {
    if (present[slot] === 0) continue
    const at = slot * size
    slots[at] = words[next++]
    if (size === 1) continue
    slots[at + 1] = words[next++]
    for (let word = 2; word < size; word++) slots[at + word] = words[next++]
  }
  return slots
}

function spreadOffsets(offsets: Int32Array, present: Uint8Array | null, allocate: Allocate): Int32Array {
  if (!present) return offsets
  const slots = wordsOf(allocate(4 * (present.length + 1)))
  slots[0] = 0
  for (let slot = 0, next = 0; slot < present.length; slot++)
    slots[slot + 1] = offsets[(next += present[slot])]
  return slots
}

function fixedValues(type: DataType, { values, present }: Vector, allocate: Allocate): ArrayBufferView {
  const size = newValues(type, 1).byteLength / 4
  const words = spreadWords(wordsOf(values), size, present, allocate)
  if (type.kind === 'decimal') return resizedWords(words, size, 4)
  if (type.kind === 'time' && type.unit === 'ms') return resizedWords(words, size, 1)
  if (type.kind !== 'integer' || type.bits > 16) return words
  return type.bits === 8 ? new Int8Array(words) : new Int16Array(words)
}

export function appendArrays(type: DataType, vector: Vector, flat: FlatArrays): void {
  const { length } = vector
  const { allocate } = flat
  const nullCount = length - presentCount(vector)
  const present = nullCount > 0 ? vector.present : null
  const add = (buffer: ArrayBufferView): number => flat.buffers.push(bytesOf(buffer))
  flat.nodes.push({ length, nullCount })
  if (type.kind === 'null') return
  add(present ? packBits(present) : NO_VALUES)
  if (type.kind === 'boolean') {
    const bits = { ...vector, present: vector.values as Uint8Array }
    add(packBits(spread(bits, present).present!))
  } else if (isBytes(type)) {
    const { offsets, values } = withoutCodes(vector, allocate)
    add(spreadOffsets(offsets!, present, allocate))
    add(values.subarray(0, offsets!.at(-1)))
  } else if (type.kind === 'list' || type.kind === 'map') {
    add(spreadOffsets(vector.offsets!, present, allocate))
  } else if (type.kind !== 'struct') {
    add(fixedValues(type, { ...vector, present }, allocate))
  }
  if (type.kind === 'map') {
    flat.nodes.push({ length: vector.children[0].length, nullCount: 0 })
    add(NO_VALUES)
  }
  childrenOf(type).forEach((child, place) =>
    appendArrays(child.type, spread(vector.children[place], type.kind === 'struct' ? present : null), flat),
  )
}
