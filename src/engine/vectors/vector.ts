import { isAscii, isUtf8 } from 'node:buffer'
import { childrenOf, type DataType } from '../../contract/data-type.ts'
import { type Allocate, allocateFresh } from './recycled.ts'

export type Numbers = Uint8Array | Int32Array | BigInt64Array | Float32Array | Float64Array

/** The most digits of a decimal that takes one 64-bit word. */
export const SHORT_DECIMAL_DIGITS = 18

/**
 * Some values of one type. As in Parquet and ORC, a missing value takes no room: all but `length` and `present` is
 * about the present values alone, and a child has slots only for those.
 */
export interface Vector {
  /** The number of slots. */
  length: number
  /** 1 or 0 for each slot. Null if all are present. */
  present: Uint8Array | null
  /**
   * By type: a byte for a boolean; 32 bits for a date's days since 1970 and an integer of up to 32; 64 for a longer
   * integer, a time's or a timestamp's units and a short decimal's digits; two words, the low one first, for a long
   * decimal; floats; the bytes of text, which is UTF-8, and of binary. Unsigned integers keep their bits.
   */
  values: Numbers
  /** One more than there are values: where each starts, in the bytes or in the children. The first is 0. */
  offsets?: Int32Array
  /** For text and binary: each value's entry. `values` and `offsets` then hold the entries, which may repeat or be unused. */
  codes?: Int32Array
  /** In the order of `childrenOf`. */
  children: Vector[]
}

export interface Batch {
  rowCount: number
  /** One for each field. */
  columns: Vector[]
}

export const NO_VALUES = new Uint8Array(0)

export function isBytes({ kind }: DataType): boolean {
  return kind === 'text' || kind === 'binary'
}

export function isLongDecimal(type: DataType): boolean {
  return type.kind === 'decimal' && type.precision > SHORT_DECIMAL_DIGITS
}

/** Zeros for `count` values of a type of fixed width. Empty for other types. */
export function newValues(type: DataType, count: number): Numbers {
  switch (type.kind) {
    case 'boolean':
      return new Uint8Array(count)
    case 'date':
      return new Int32Array(count)
    case 'integer':
      return type.bits === 64 ? new BigInt64Array(count) : new Int32Array(count)
    case 'float':
      return type.bits === 64 ? new Float64Array(count) : new Float32Array(count)
    case 'decimal':
    case 'time':
    case 'timestamp':
      return new BigInt64Array(isLongDecimal(type) ? 2 * count : count)
    default:
      return NO_VALUES
  }
}

export function missingVector(type: DataType, length: number): Vector {
  const hasOffsets = isBytes(type) || type.kind === 'list' || type.kind === 'map'
  return {
    length,
    present: new Uint8Array(length),
    values: newValues(type, 0),
    offsets: hasOffsets ? new Int32Array(1) : undefined,
    children: childrenOf(type).map((child) => missingVector(child.type, 0)),
  }
}

export function presentCount({ length, present }: Pick<Vector, 'length' | 'present'>): number {
  if (!present) return length
  const view = viewOf(present)
  let count = 0
  for (let slot = length & ~3; slot < length; slot++) count += present[slot]
  for (let slot = 0; slot + 4 <= length; slot += 4)
    count += Math.imul(view.getInt32(slot, true), 0x01010101) >>> 24
  return count
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength)
}

export function viewOf({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView {
  return new DataView(buffer, byteOffset, byteLength)
}

/** The same memory, as the array that `type` has. */
export function viewAs(type: DataType, { buffer, byteOffset, byteLength }: Numbers): Numbers {
  const Kind = newValues(type, 0).constructor as Int32ArrayConstructor
  return new Kind(buffer as ArrayBuffer, byteOffset, byteLength / Kind.BYTES_PER_ELEMENT)
}

/** The same memory as 32-bit words, the low one of a value first. Loops over these need no BigInt. */
export function wordsOf({ buffer, byteOffset, byteLength }: Numbers): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength >> 2)
}

function startsCharacters(bytes: Buffer, offsets: Int32Array): boolean {
  for (let index = 0; index < offsets.length; index++)
    if (offsets[index] < bytes.length && (bytes[offsets[index]] & 0xc0) === 0x80) return false
  return true
}

/** Whether each value of text or binary is UTF-8. */
export function isText({ values, offsets }: Pick<Vector, 'values' | 'offsets'>): boolean {
  const bytes = bytesOf(values).subarray(0, offsets!.at(-1))
  return isAscii(bytes) || (isUtf8(bytes) && startsCharacters(bytes, offsets!))
}

function spelledOffsets(codes: Int32Array, entries: Int32Array, offsets: Int32Array): void {
  offsets[0] = 0
  for (let index = 0, total = 0; index < codes.length; index++)
    offsets[index + 1] = total += entries[codes[index] + 1] - entries[codes[index]]
}

function spell(
  codes: Int32Array,
  entries: Int32Array,
  bytes: Buffer,
  offsets: Int32Array,
  values: Buffer,
): void {
  const from = viewOf(bytes)
  const to = viewOf(values)
  for (let index = 0; index < codes.length; index++) {
    const start = entries[codes[index]]
    const at = offsets[index] - start
    // What Parquet wrote after its dictionary was full lies in order already.
    while (index + 1 < codes.length && codes[index + 1] === codes[index] + 1) index++
    const end = entries[codes[index] + 1]
    if (end - start > SHORT_COPY || end + 4 > bytes.length) copyBytes(bytes, start, end, values, at + start)
    else for (let word = start; word < end; word += 4) to.setInt32(at + word, from.getInt32(word, true), true)
  }
}

/** Text or binary with each value spelled out. */
export function withoutCodes(vector: Vector, allocate: Allocate = allocateFresh): Vector {
  const { codes, offsets: entries } = vector
  if (!codes) return vector
  const offsets = wordsOf(allocate(4 * (codes.length + 1)))
  spelledOffsets(codes, entries!, offsets)
  const total = offsets[codes.length]
  const values = allocate(total + 4)
  spell(codes, entries!, bytesOf(vector.values), offsets, values)
  return { ...vector, codes: undefined, offsets, values: values.subarray(0, total) }
}

/** A native call costs as much as copying this many bytes one by one. */
const SHORT_COPY = 48

export function copyBytes(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): void {
  if (end - start > SHORT_COPY) to.set(from.subarray(start, end), at)
  else while (start < end) to[at++] = from[start++]
}
