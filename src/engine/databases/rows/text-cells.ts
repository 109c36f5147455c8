import type { DataType } from '../../../contract/data-type.ts'
import type { Column } from '../../vectors/column.ts'
import { isLongDecimal } from '../../vectors/vector.ts'
import { type CellReader, MISFIT, putBig, putWhole, putWord, putWords, readBytes, ZERO_DATE } from './cell.ts'

// Values that are spelled as text. Any that its type would not give back as it is, is a misfit.

type TextReader = (column: Column, text: string) => number

const DAY_MS = 86_400_000
const SAFE_DIGITS = 15
const INTEGER = /^(0|-?[1-9]\d*)$/
const FLOAT = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i
const DECIMAL = /^(-?)(?=\.?\d)0*(\d*)(?:\.(\d*?)0*)?$/
const TIME = /^([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,6})0*)?)?$/
const ZERO = /^0000-00-00( 00:00:00(\.0+)?)?$/
const WORDS = new Map([
  ...['inf', 'Infinity'].flatMap((word) => [[word, Infinity] as const, [`-${word}`, -Infinity] as const]),
  ...['nan', '-nan', 'NaN'].map((word) => [word, NaN] as const),
])
const BOOLEANS = new Map(Object.entries({ 0: 0, 1: 1, false: 0, true: 1 }))

const bits = new DataView(new ArrayBuffer(8))

function integerReader(width: number, unsigned = false): TextReader {
  const [least, beyond] = unsigned ? [0, 2 ** width] : [-(2 ** (width - 1)), 2 ** (width - 1)]
  return (column, text) => {
    if (!INTEGER.test(text)) return MISFIT
    const value = text.length > SAFE_DIGITS ? BigInt(text) : Number(text)
    if (value < least || value >= beyond) return MISFIT
    if (typeof value === 'bigint') return putBig(column, value, 2)
    return width === 64 ? putWhole(column, value) : putWord(column, value)
  }
}

function floatReader(width: number): TextReader {
  return (column, text) => {
    const value = FLOAT.test(text) ? Number(text) : WORDS.get(text)
    if (value === undefined) return MISFIT
    const isLongInteger = width === 64 && text.length > SAFE_DIGITS && INTEGER.test(text)
    if (isLongInteger && String(value) !== text && BigInt(value) !== BigInt(text)) return MISFIT
    if (width === 32) {
      bits.setFloat32(0, value)
      return putWord(column, bits.getInt32(0))
    }
    bits.setFloat64(0, value)
    return putWords(column, bits.getInt32(0), bits.getInt32(4))
  }
}

function decimalReader(precision: number, scale: number, isLong: boolean): TextReader {
  return (column, text) => {
    const [, sign, whole, fraction = ''] = DECIMAL.exec(text) ?? []
    if (whole === undefined || whole.length > precision - scale || fraction.length > scale) return MISFIT
    const units = `${sign}0${whole}${fraction.padEnd(scale, '0')}`
    if (!isLong && units.length <= SAFE_DIGITS) return putWhole(column, Number(units))
    return putBig(column, BigInt(units), isLong ? 4 : 2)
  }
}

/** NaN if there is no such day. */
function daysOf(text: string): number {
  const date = new Date(/^\d{4}-\d\d-\d\d$/.test(text) ? text : NaN)
  return date.getUTCDate() === Number(text.slice(8)) ? date.getTime() / DAY_MS : NaN
}

function microsOf(text: string): number {
  const [, hours, minutes, seconds = 0, fraction = ''] = TIME.exec(text) ?? []
  return (
    ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1e6 + Number(fraction.padEnd(6, '0'))
  )
}

function noDay(column: Column, text: string): number {
  if (!ZERO.test(text)) return MISFIT
  column.addMissing()
  return ZERO_DATE
}

const readBoolean: TextReader = (column, text) =>
  BOOLEANS.has(text) ? putWord(column, BOOLEANS.get(text)!) : MISFIT

const readDate: TextReader = (column, text) => {
  const days = daysOf(text)
  return Number.isNaN(days) ? noDay(column, text) : putWord(column, days)
}

const readTime: TextReader = (column, text) => {
  const micros = microsOf(text)
  return Number.isNaN(micros) ? MISFIT : putWhole(column, micros)
}

const readTimestamp: TextReader = (column, text) => {
  const days = daysOf(text.slice(0, 10))
  const micros = text.length === 10 ? 0 : ' T'.includes(text[10]) ? microsOf(text.slice(11)) : NaN
  const all = days * DAY_MS * 1000 + micros
  if (Number.isNaN(all)) return noDay(column, text)
  if (Number.isSafeInteger(all)) return putWhole(column, all)
  return putBig(column, BigInt(days * DAY_MS) * 1000n + BigInt(micros), 2)
}

function readerOf(type: DataType): TextReader | undefined {
  switch (type.kind) {
    case 'boolean':
      return readBoolean
    case 'integer':
      return integerReader(type.bits, type.unsigned)
    case 'float':
      return floatReader(type.bits)
    case 'decimal':
      return decimalReader(type.precision, type.scale, isLongDecimal(type))
    case 'date':
      return readDate
    case 'time':
      return readTime
    case 'timestamp':
      return readTimestamp
  }
}

/** `bytes` are those that the cells' view shows. */
export function textReader(type: DataType, bytes: Buffer): CellReader {
  const read = readerOf(type)
  return read ? (column, _, at, length) => read(column, bytes.toString('latin1', at, at + length)) : readBytes
}
