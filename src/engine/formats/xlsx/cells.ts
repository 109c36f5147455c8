import type { DataType } from '../../../contract/data-type.ts'
import type { Sink } from '../../text/sink.ts'
import { copyBytes, presentCount, type Vector } from '../../vectors/vector.ts'
import { appendAscii, appendUtf8 } from '../../text/append.ts'
import { MOST_SHOWN_PLACES, STYLES } from './boilerplate.ts'
import { escapeText } from './escapes.ts'
import { CELL_CHARACTERS } from './grid.ts'
import { EXCEL_DIGITS, significantDigits } from './number-text.ts'
import { FIRST_TRUE_SERIAL, LAST_DAY, MS_PER_DAY, UNIX_SERIAL } from './serials.ts'
import { type Speller, speller, UNITS_PER_MS } from '../../vectors/value-texts.ts'

/** Appends the XML of a cell after its reference, by the number of its value. False if its text is too long for a cell. */
export type CellWriter = (index: number, sink: Sink) => boolean

/** Excel takes smaller floats for 0. */
const LEAST_FLOAT = 2 ** -1022
/** Without a format of its own, a longer whole number is shown with an exponent. */
const GENERAL_DIGITS = 11
const SAMPLED_VALUES = 100
const [LEAST_WIDTH, MOST_WIDTH] = [9, 60]
const WIDTHS: Partial<Record<DataType['kind'], number>> = { timestamp: 23, time: 12 }
const [SPACE, UNDERSCORE, LETTER_X] = [32, 95, 120]
/** Control characters, markup, and the first byte of U+FFFE and U+FFFF. */
const NEEDS_A_LOOK = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte < SPACE || '&<>\xef'.includes(String.fromCharCode(byte))),
)
const NUMBER_STARTS = Array.from({ length: STYLES.header }, (_, style) =>
  style > 0 ? `" s="${style}"><v>` : '"><v>',
)

/** Null if it is too long. */
export function textCell(text: string, style = ''): string | null {
  if (text.length > CELL_CHARACTERS) return null
  const space = /^\s|\s$|[\n\t]/.test(text) ? ' xml:space="preserve"' : ''
  return `"${style} t="inlineStr"><is><t${space}>${escapeText(text)}</t></is></c>`
}

function appendText(sink: Sink, text: string): boolean {
  const cell = textCell(text)
  if (cell !== null) appendUtf8(sink, cell)
  return cell !== null
}

function appendNumber(sink: Sink, number: string | number, style = 0): true {
  appendAscii(sink, NUMBER_STARTS[style])
  appendAscii(sink, String(number))
  appendAscii(sink, '</v></c>')
  return true
}

function exactNumbers(spell: Speller, scale: number): CellWriter {
  const style = STYLES.whole + Math.min(scale, MOST_SHOWN_PLACES)
  return (index, sink) => {
    const text = spell(index)
    if (text.length <= GENERAL_DIGITS) return appendNumber(sink, text, scale > 0 ? style : 0)
    const fits = Math.abs(Number(text)) < 10 ** EXCEL_DIGITS && significantDigits(text).length <= EXCEL_DIGITS
    return fits ? appendNumber(sink, text, style) : appendText(sink, text)
  }
}

/** Programs disagree on the days before March 1900. */
const isExcelDay = (day: number): boolean => day + UNIX_SERIAL >= FIRST_TRUE_SERIAL && day <= LAST_DAY

function times(type: DataType & { kind: 'time' | 'timestamp' }, vector: Vector, spell: Speller): CellWriter {
  const units = vector.values as BigInt64Array
  const perMs = UNITS_PER_MS[type.unit]
  const isTime = type.kind === 'time'
  return (index, sink) => {
    const milliseconds = Number(units[index] / perMs)
    const day = Math.floor(milliseconds / MS_PER_DAY)
    if (units[index] % perMs !== 0n || (isTime ? day !== 0 : !isExcelDay(day)))
      return appendText(sink, spell(index))
    const serial = (milliseconds + (isTime ? 0 : UNIX_SERIAL * MS_PER_DAY)) / MS_PER_DAY
    return appendNumber(sink, serial, STYLES[type.kind] + Number(milliseconds % 1000 !== 0))
  }
}

/** Whether a text goes into a cell as it is. It errs on the side of no. */
function isPlain(bytes: Uint8Array, start: number, end: number): boolean {
  if (end - start > CELL_CHARACTERS || bytes[start] === SPACE || bytes[end - 1] === SPACE) return false
  for (let at = start; at < end; at++) {
    const byte = bytes[at]
    if (NEEDS_A_LOOK[byte] === 1 || (byte === UNDERSCORE && bytes[at + 1] === LETTER_X)) return false
  }
  return true
}

function texts({ values, offsets, codes }: Vector, spell: Speller): CellWriter {
  const bytes = values as Uint8Array
  return (index, sink) => {
    const entry = codes ? codes[index] : index
    const start = offsets![entry]
    const end = offsets![entry + 1]
    if (!isPlain(bytes, start, end)) return appendText(sink, spell(index))
    appendAscii(sink, '" t="inlineStr"><is><t>')
    sink.reserve(end - start)
    copyBytes(bytes, start, end, sink.bytes, sink.length)
    sink.length += end - start
    appendAscii(sink, '</t></is></c>')
    return true
  }
}

export function cellWriter(type: DataType, vector: Vector): CellWriter {
  const spell = speller(type, vector)
  const numbers = vector.values as Float64Array
  switch (type.kind) {
    case 'boolean':
      return (index, sink) => {
        appendAscii(sink, numbers[index] ? '" t="b"><v>1</v></c>' : '" t="b"><v>0</v></c>')
        return true
      }
    case 'integer':
    case 'decimal':
      return exactNumbers(spell, type.kind === 'decimal' ? type.scale : 0)
    case 'float':
      return (index, sink) => {
        const size = Math.abs(numbers[index])
        const fits = size === 0 || (size >= LEAST_FLOAT && size < Infinity)
        return fits ? appendNumber(sink, spell(index)) : appendText(sink, spell(index))
      }
    case 'date':
      return (index, sink) =>
        isExcelDay(numbers[index])
          ? appendNumber(sink, numbers[index] + UNIX_SERIAL, STYLES.date)
          : appendText(sink, spell(index))
    case 'time':
    case 'timestamp':
      return times(type, vector, spell)
    case 'text':
      return texts(vector, spell)
    default:
      return (index, sink) => appendText(sink, spell(index))
  }
}

/** In characters, from the name and some values spread over the vector. */
export function columnWidth(name: string, type: DataType, vector: Vector): number {
  const spell = speller(type, vector)
  const count = presentCount(vector)
  let longest = WIDTHS[type.kind] ?? 0
  for (let index = 0; index < count; index += Math.ceil(count / SAMPLED_VALUES))
    longest = Math.max(longest, spell(index).length)
  return Math.min(MOST_WIDTH, Math.max(LEAST_WIDTH, name.length + 3, longest + 2))
}
