import { fromPlain } from '../../vectors/plain-values.ts'
import type { Vector } from '../../vectors/vector.ts'
import { type IntegerStream, readIntegers } from './read-integers.ts'
import type { Room } from './room.ts'

/** A vector's present values. */
export type Values = Partial<Pick<Vector, 'values' | 'offsets' | 'codes' | 'children'>>
export type ValueReader = (count: number, room: Room) => Values

/** About what a short string takes on its way into a vector. */
const STRING_BYTES = 256

export const asLongs = ({ buffer, byteOffset, length }: Int32Array): BigInt64Array =>
  new BigInt64Array(buffer, byteOffset, length / 2)

/** For the rare column whose values fit no other type. */
export function asTexts(count: number, room: Room, textAt: (index: number) => string): Values {
  room.claim(count * STRING_BYTES)
  const texts = Array.from({ length: count }, (_, index) => textAt(index))
  const { values, offsets } = fromPlain({ kind: 'text' }, texts)
  return { values, offsets }
}

/** Reads lengths, and adds them up. */
export function readOffsets(stream: IntegerStream, count: number, room: Room): Int32Array {
  const lengths = readIntegers(stream, count, 1, room)
  const offsets = room.take(Int32Array, count + 1)
  let total = 0
  offsets[0] = 0
  for (let index = 0; index < count; index++) offsets[index + 1] = total += lengths[index] >>> 0
  // Each item will take some room, so this refuses a total that the offsets cannot hold.
  if (total >= 2 ** 31) room.claim(total)
  return offsets
}
