import type { DataType } from '../../../contract/data-type.ts'
import { presentCount, type Vector } from '../../vectors/vector.ts'
import { MOST_SHOWN_PLACES, STYLES } from './boilerplate.ts'
import { escapeText } from './escapes.ts'
import { CELL_CHARACTERS } from './grid.ts'
import { EXCEL_DIGITS, significantDigits } from './number-text.ts'
import { FIRST_TRUE_SERIAL, LAST_DAY, MS_PER_DAY, UNIX_SERIAL } from './serials.ts'
import { type Speller, speller, UNITS_PER_MS } from './value-texts.ts'

/** The XML of a cell after its reference, by the number of its value. Null if its text is too long for a cell. */
export type CellWriter = (index: number) => string | null

/** Excel takes smaller floats for 0. */
const LEAST_FLOAT = 2 ** -1022
/** Without a format of its own, a longer whole number is shown with an exponent. */
const GENERAL_DIGITS = 11
const SAMPLED_VALUES = 100
const [LEAST_WIDTH, MOST_WIDTH] = [9, 60]
const WIDTHS: Partial<Record<DataType['kind'], number>> = { timestamp: 23, time: 12 }

export function textCell(text: string, style = ''): string | null {
  if (text.length > CELL_CHARACTERS) return null
  const space = /^\s|\s$|[\n\t]/.test(text) ? ' xml:space="preserve"' : ''
  return `"${style} t="inlineStr"><is><t${space}>${escapeText(text)}</t></is></c>`
}

function numberCell(number: string | number, style = 0): string {
  return style > 0 ? `" s="${style}"><v>${number}</v></c>` : `"><v>${number}</v></c>`
}

function exactNumbers(spell: Speller, scale: number): CellWriter {
  const style = STYLES.whole + Math.min(scale, MOST_SHOWN_PLACES)
  return (index) => {
    const text = spell(index)
    if (text.length <= GENERAL_DIGITS) return numberCell(text, scale > 0 ? style : 0)
    const fits = Math.abs(Number(text)) < 10 ** EXCEL_DIGITS && significantDigits(text).length <= EXCEL_DIGITS
    return fits ? numberCell(text, style) : textCell(text)
  }
}

/** Programs disagree on the days before March 1900. */
const isExcelDay = (day: number): boolean => day + UNIX_SERIAL >= FIRST_TRUE_SERIAL && day <= LAST_DAY

function times(type: DataType & { kind: 'time' | 'timestamp' }, vector: Vector, spell: Speller): CellWriter {
  const units = vector.values as BigInt64Array
  const perMs = UNITS_PER_MS[type.unit]
  return (index) => {
    const milliseconds = Number(units[index] / perMs)
    const day = Math.floor(milliseconds / MS_PER_DAY)
    const isTime = type.kind === 'time'
    if (units[index] % perMs !== 0n || (isTime ? day !== 0 : !isExcelDay(day))) return textCell(spell(index))
    const serial = (milliseconds + (isTime ? 0 : UNIX_SERIAL * MS_PER_DAY)) / MS_PER_DAY
    return numberCell(serial, STYLES[type.kind] + Number(milliseconds % 1000 !== 0))
  }
}

export function cellWriter(type: DataType, vector: Vector): CellWriter {
  const spell = speller(type, vector)
  const { codes } = vector
  const numbers = vector.values as Float64Array
  switch (type.kind) {
    case 'boolean':
      return (index) => `" t="b"><v>${numbers[index]}</v></c>`
    case 'integer':
    case 'decimal':
      return exactNumbers(spell, type.kind === 'decimal' ? type.scale : 0)
    case 'float':
      return (index) => {
        const size = Math.abs(numbers[index])
        return size === 0 || (size >= LEAST_FLOAT && size < Infinity)
          ? numberCell(spell(index))
          : textCell(spell(index))
      }
    case 'date':
      return (index) =>
        isExcelDay(numbers[index])
          ? numberCell(numbers[index] + UNIX_SERIAL, STYLES.date)
          : textCell(spell(index))
    case 'time':
    case 'timestamp':
      return times(type, vector, spell)
    default: {
      if (!codes) return (index) => textCell(spell(index))
      const cells = new Array<string | null>(vector.offsets!.length)
      return (index) => (cells[codes[index]] ??= textCell(spell(index)))
    }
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
