import type { Column } from '../../contract/columns.ts'
import { neutralised } from '../../contract/recipe.ts'
import { doubleQuoted } from '../../contract/text.ts'

/** A value for the clipboard. Only text can be a formula: a negative number stays a number. */
export function safeValue(value: string | null, { type }: Column): string {
  return type.kind === 'text' || type.kind === 'binary' ? neutralised(value ?? '') : (value ?? '')
}

/** Quotes what a spreadsheet would split into more cells, each of which could start a formula. */
const quoted = (text: string): string => (/[\t\r\n]|^"/.test(text) ? doubleQuoted(text) : text)

export const headerLine = (columns: Column[]): string =>
  columns.map(({ name }) => quoted(neutralised(name))).join('\t')

/** Tab-separated lines from each column's values. */
export function valueLines(columns: Column[], values: (string | null)[][]): string[] {
  return values[0].map((_, row) =>
    columns.map((column, index) => quoted(safeValue(values[index][row], column))).join('\t'),
  )
}
