import type { SchemaElement } from 'hyparquet'
import type { DataType } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { decimalText } from '../../text/decimal.ts'
import { fromPlain } from '../../vectors/plain-values.ts'
import {
  bytesOf,
  isBytes,
  isLongDecimal,
  newValues,
  type Numbers,
  type Vector,
  viewAs,
  withoutCodes,
  wordsOf,
} from '../../vectors/vector.ts'
import { decimalOf } from './read-schema.ts'
import type { Stored } from './read-values.ts'

type Values = Pick<Vector, 'values' | 'offsets' | 'codes'>

const JULIAN_1970 = 2_440_588
const NANOSECONDS_PER_DAY = 86_400_000_000_000n

/** An INT96 that 64 bits of nanoseconds do not reach. */
export const BEYOND_NANOSECONDS = 'An INT96 time lies outside the years that nanoseconds can count.'

/** Extends signed integers of `width` words each to the type's own width. */
function widened(type: DataType, words: Int32Array, width: number): Numbers {
  const values = newValues(type, words.length / width)
  const [out, wide] = [wordsOf(values), isLongDecimal(type) ? 4 : 2]
  for (let from = 0, at = 0; from < words.length; from += width)
    for (let word = 0; word < wide; word++)
      out[at++] = word < width ? words[from + word] : words[from + width - 1] >> 31
  return values
}

function decimalsOf(type: DataType, bytes: Uint8Array, offsets: Int32Array): Numbers {
  const values = newValues(type, offsets.length - 1)
  const [out, width] = [bytesOf(values), isLongDecimal(type) ? 16 : 8]
  for (let index = 0, at = 0; at < out.length; index++) {
    const length = offsets[index + 1] - offsets[index]
    const sign = length > 0 && bytes[offsets[index]] > 0x7f ? 0xff : 0
    for (let byte = 0; byte < width; byte++)
      out[at++] = byte < length ? bytes[offsets[index + 1] - 1 - byte] : sign
  }
  return values
}

function int96Time(bytes: Buffer, isNanoseconds: boolean): bigint {
  const nanoseconds =
    BigInt(bytes.readInt32LE(8) - JULIAN_1970) * NANOSECONDS_PER_DAY + bytes.readBigInt64LE(0)
  if (!isNanoseconds) return BigInt.asIntN(64, nanoseconds / 1000n)
  if (BigInt.asIntN(64, nanoseconds) !== nanoseconds) throw new SluiceError('unsupported', BEYOND_NANOSECONDS)
  return nanoseconds
}

/** For the rare types, which are read one value at a time. */
function meaningOf(type: DataType, element: SchemaElement): ((bytes: Buffer) => unknown) | undefined {
  if (type.kind === 'timestamp') return (bytes) => int96Time(bytes, type.unit === 'ns')
  if (type.kind === 'float')
    return (bytes) => new DataView(bytes.buffer, bytes.byteOffset).getFloat16(0, true)
  if (element.logical_type?.type === 'UUID')
    return (bytes) => bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
  const decimal = type.kind === 'text' && decimalOf(element)
  return decimal
    ? (bytes) =>
        decimalText(BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bytes.toString('hex')}`)), decimal.scale)
    : undefined
}

/** Turns a leaf's stored values into those of its type. */
export function logicalValues(
  type: DataType,
  element: SchemaElement,
  { bytes, offsets, codes }: Stored,
): Values {
  if (type.kind === 'null') return { values: newValues(type, 0) }
  if (!offsets) {
    const width = element.type === 'INT32' ? 1 : 2
    const isNarrow = (type.kind === 'decimal' || type.kind === 'time') && (width === 1 || isLongDecimal(type))
    return { values: isNarrow ? widened(type, wordsOf(bytes), width) : viewAs(type, bytes) }
  }
  const meaning = meaningOf(type, element)
  if (isBytes(type) && !meaning) return { values: bytes, offsets, codes }
  const spelled = withoutCodes({ length: 0, present: null, children: [], values: bytes, offsets, codes })
  const [all, bounds] = [bytesOf(spelled.values), spelled.offsets!]
  if (!meaning) return { values: decimalsOf(type, all, bounds) }
  const { values, offsets: ends } = fromPlain(
    type,
    Array.from(bounds.subarray(1), (end, index) => meaning(all.subarray(bounds[index], end))),
  )
  return { values, offsets: ends }
}
