import type { DataType } from '../../../contract/data-type.ts'
import { decimalText } from '../../text/decimal.ts'
import { fromPlain } from '../../vectors/plain-values.ts'
import {
  bytesOf,
  newValues,
  NO_VALUES,
  type Numbers,
  type Vector,
  viewAs,
  wordsOf,
} from '../../vectors/vector.ts'
import { type FixedLayout, Unfit } from './layout.ts'

const WORD = 2 ** 32
const DAY_MS = 86_400_000
const HEX = Buffer.from('0123456789abcdef')
const UUID_LENGTH = 36

export function evenOffsets(count: number, step: number): Int32Array {
  const offsets = new Int32Array(count + 1)
  for (let index = 1; index <= count; index++) offsets[index] = index * step
  return offsets
}

/** Signed integers of `from` words each, as integers of `to` words. */
export function resizedWords(words: Int32Array, from: number, to: number): Int32Array {
  if (from === to) return words
  const count = words.length / from
  const kept = Math.min(from, to)
  const resized = new Int32Array(count * to)
  for (let index = 0; index < count; index++) {
    for (let word = 0; word < kept; word++) resized[index * to + word] = words[index * from + word]
    const sign = words[index * from + kept - 1] >> 31
    for (let word = kept; word < to; word++) resized[index * to + word] = sign
    for (let word = kept; word < from; word++)
      if (words[index * from + word] !== sign) throw new Unfit('a value is larger than its type allows')
  }
  return resized
}

function widened(type: DataType, bytes: Uint8Array, width: number): Numbers {
  const { buffer, byteOffset, length } = bytes
  const isUnsigned = type.kind === 'integer' && type.unsigned
  if (width === 1) return new Int32Array(isUnsigned ? bytes : new Int8Array(buffer, byteOffset, length))
  if (width === 2)
    return new Int32Array(
      new (isUnsigned ? Uint16Array : Int16Array)(buffer as ArrayBuffer, byteOffset, length / 2),
    )
  return viewAs(type, resizedWords(wordsOf(bytes), width / 4, newValues(type, 1).byteLength / 4))
}

function milliseconds(seconds: Int32Array): Int32Array {
  const words = new Int32Array(seconds.length)
  for (let at = 0; at < words.length; at += 2) {
    const low = (seconds[at] >>> 0) * 1000
    const high = seconds[at + 1] * 1000 + Math.floor(low / WORD)
    if (high !== (high | 0)) throw new Unfit('a time is too far off to count in milliseconds')
    words[at] = low
    words[at + 1] = high
  }
  return words
}

function days(words: Int32Array): Int32Array {
  const values = new Int32Array(words.length / 2)
  for (let index = 0; index < values.length; index++) {
    const time = (words[2 * index] >>> 0) + words[2 * index + 1] * WORD
    values[index] = time / DAY_MS
    if (values[index] * DAY_MS !== time) throw new Unfit(`the date64 ${time} is not the start of a day`)
  }
  return values
}

function halfFloats(halves: Int32Array): Float32Array {
  const floats = new Float32Array(halves.length)
  const bits = wordsOf(floats)
  for (let index = 0; index < halves.length; index++) {
    const exponent = (halves[index] >> 10) & 31
    const fraction = halves[index] & 1023
    if (exponent === 0) floats[index] = fraction / (1 << 24)
    else bits[index] = ((exponent === 31 ? 255 : exponent + 112) << 23) | (fraction << 13)
    bits[index] |= (halves[index] >> 15) << 31
  }
  return floats
}

function uuids(bytes: Uint8Array): Uint8Array {
  const text = new Uint8Array((bytes.length / 16) * UUID_LENGTH)
  for (let at = 0, to = 0; at < bytes.length; at++) {
    const place = at & 15
    if (place === 4 || place === 6 || place === 8 || place === 10) text[to++] = 45
    text[to++] = HEX[bytes[at] >> 4]
    text[to++] = HEX[bytes[at] & 15]
  }
  return text
}

function decimalTexts(bytes: Buffer, count: number, { width, scale = 0 }: FixedLayout): string[] {
  return Array.from({ length: count }, (_, index) => {
    let value = BigInt(bytes.readInt32LE((index + 1) * width - 4))
    for (let at = width - 8; at >= 0; at -= 4)
      value = (value << 32n) | BigInt(bytes.readUInt32LE(index * width + at))
    return decimalText(value, scale)
  })
}

function intervalParts(type: DataType & { kind: 'struct' }, words: Int32Array, length: number): Vector[] {
  const stride = words.length / length
  return type.fields.map((field, place) => {
    const values = newValues(field.type, length)
    const target = wordsOf(values)
    const size = values.BYTES_PER_ELEMENT / 4
    for (let index = 0; index < length; index++)
      for (let word = 0; word < size; word++)
        target[index * size + word] = words[index * stride + place + word]
    return { length, present: null, values, children: [] }
  })
}

/** `bytes` holds `length` values, none missing. */
export function fixedVector(type: DataType, layout: FixedLayout, bytes: Uint8Array, length: number): Vector {
  const { form, width } = layout
  const vector = (values: Numbers, offsets?: Int32Array): Vector => ({
    length,
    present: null,
    values,
    offsets,
    children: [],
  })
  switch (form) {
    case 'plain':
      return type.kind === 'binary'
        ? vector(bytes, evenOffsets(length, width))
        : vector(widened(type, bytes, width))
    case 'seconds':
      return vector(viewAs(type, milliseconds(wordsOf(widened(type, bytes, width)))))
    case 'date64':
      return vector(days(wordsOf(bytes)))
    case 'half':
      return vector(halfFloats(widened(type, bytes, width) as Int32Array))
    case 'bool8':
      return vector(Uint8Array.from(bytes, (byte) => Math.min(byte, 1)))
    case 'uuid':
      return vector(uuids(bytes), evenOffsets(length, UUID_LENGTH))
    case 'decimal-text':
      return fromPlain(type, decimalTexts(bytesOf(bytes), length, layout))
    case 'interval':
      return {
        ...vector(NO_VALUES),
        children: intervalParts(type as DataType & { kind: 'struct' }, wordsOf(bytes), length),
      }
  }
}
