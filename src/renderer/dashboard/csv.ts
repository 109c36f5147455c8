import { neutralised } from '../../contract/recipe.ts'
import { doubleQuoted } from '../../contract/text.ts'

const BYTE_ORDER_MARK = '\ufeff'
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/
/** Spreadsheets in some countries split at a semicolon, and each part could start a formula. */
const NEEDS_QUOTES = /^$|^ | $|[",;\t\r\n]/

function field(value: string | null): string {
  if (value === null) return ''
  const text = NEGATIVE_NUMBER.test(value) ? value : neutralised(value)
  return NEEDS_QUOTES.test(text) ? doubleQuoted(text) : text
}

/** For a spreadsheet, which runs none of it. A missing value is an empty field, and empty text is `""`. */
export function csvOf({ names, rows }: { names: string[]; rows: (string | null)[][] }): string {
  return BYTE_ORDER_MARK + [names, ...rows].map((row) => `${row.map(field).join(',')}\n`).join('')
}
