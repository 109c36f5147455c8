/** What one sheet can hold in Excel. */
export const SHEET_ROWS = 1_048_576
export const SHEET_COLUMNS = 16_384
export const CELL_CHARACTERS = 32_767

/** `A` for 0, and `AA` for 26. */
export function columnLetters(column: number): string {
  return (
    (column < 26 ? '' : columnLetters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26))
  )
}

export function columnOfLetters(letters: string): number {
  return [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0) - 1
}
