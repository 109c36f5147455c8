import type { DataType } from '../../../contract/data-type.ts'
import { isLongDecimal } from '../../vectors/vector.ts'
import {
  type CellReader,
  INFINITE,
  MISFIT,
  putBig,
  putWhole,
  putWord,
  putWords,
  readBytes,
  WORD,
} from './cell.ts'
import { POWERS } from '../../columns/long-floats.ts'

// PostgreSQL's binary forms. Its days and microseconds count from 2000.

const EPOCH_DAYS = 10_957
const EPOCH_MICROS = EPOCH_DAYS * 86_400e6
const EPOCH_HIGH = Math.floor(EPOCH_MICROS / WORD)
const EPOCH_LOW = EPOCH_MICROS % WORD
const MOST = 0x7fffffff
const LEAST = -0x80000000
const NEGATIVE = 0x4000

const readByte: CellReader = (column, view, at) => putWord(column, view.getUint8(at))
const readShort: CellReader = (column, view, at) => putWord(column, view.getInt16(at))
const readWord: CellReader = (column, view, at) => putWord(column, view.getInt32(at))
const readLong: CellReader = (column, view, at) => putWords(column, view.getInt32(at), view.getInt32(at + 4))

// Infinities become the largest value and its negative, which is how DuckDB keeps them.

const readDate: CellReader = (column, view, at) => {
  const days = view.getInt32(at)
  if (days !== MOST && days !== LEAST) return putWord(column, days + EPOCH_DAYS)
  putWord(column, days === MOST ? MOST : -MOST)
  return INFINITE
}

const readTimestamp: CellReader = (column, view, at) => {
  const high = view.getInt32(at)
  if (high === MOST || high === LEAST) {
    putWords(column, high, high === MOST ? -1 : 1)
    return INFINITE
  }
  const low = view.getUint32(at + 4) + EPOCH_LOW
  const shifted = high + EPOCH_HIGH + (low >= WORD ? 1 : 0)
  return shifted >= MOST ? MISFIT : putWords(column, shifted, low | 0)
}

/** Four words of 16 bits (the number of digits, the first one's power, the sign, the scale), then digits of base 10,000. */
function decimalReader(scale: number, isLong: boolean): CellReader {
  return (column, view, at) => {
    const count = view.getUint16(at)
    const sign = view.getUint16(at + 4)
    if (sign > NEGATIVE) return MISFIT
    const shift = 4 * (view.getInt16(at + 2) + 1 - count) + scale
    let digits = 0
    for (let index = 0; index < count; index++) digits = digits * 10_000 + view.getUint16(at + 8 + 2 * index)
    const units = shift < 0 ? digits / POWERS[-shift] : digits * POWERS[shift]
    if (!isLong && digits < 2 ** 53 && units < 2 ** 53) return putWhole(column, sign ? -units : units)
    let big = 0n
    for (let index = 0; index < count; index++)
      big = big * 10_000n + BigInt(view.getUint16(at + 8 + 2 * index))
    big = shift < 0 ? big / 10n ** BigInt(-shift) : big * 10n ** BigInt(shift)
    return putBig(column, sign ? -big : big, isLong ? 4 : 2)
  }
}

export function binaryReader(type: DataType): CellReader {
  switch (type.kind) {
    case 'boolean':
      return readByte
    case 'integer':
    case 'float':
      return type.bits === 64 ? readLong : type.bits === 32 ? readWord : readShort
    case 'decimal':
      return decimalReader(type.scale, isLongDecimal(type))
    case 'date':
      return readDate
    case 'time':
      return readLong
    case 'timestamp':
      return readTimestamp
    default:
      return readBytes
  }
}
