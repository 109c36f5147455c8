import { clamp } from '@vueuse/core'
import { type Column, isNumeric, typeLabel } from '../../contract/columns.ts'

export const ROW_HEIGHT = 26
export const MIN_COLUMN_WIDTH = 64
export const MAX_COLUMN_WIDTH = 1200
const MIN_FITTED_WIDTH = 104
const MAX_FITTED_WIDTH = 340
const DIGIT_WIDTH = 8.5
const PUNCTUATION_WIDTH = 4

/** Null is missing. Undefined is not loaded yet. */
export type Cell = string | null | undefined

export interface Position {
  row: number
  column: number
}

/** Both ends are included. */
export interface Range {
  top: number
  bottom: number
  left: number
  right: number
}

/** A column as the grid draws it. */
export interface GridColumn {
  column: Column
  width: number
  /** Turns a value's text form into what is shown. */
  format(text: string): string
}

export function rangeBetween(a: Position, b: Position): Range {
  return {
    top: Math.min(a.row, b.row),
    bottom: Math.max(a.row, b.row),
    left: Math.min(a.column, b.column),
    right: Math.max(a.column, b.column),
  }
}

export const isInside = ({ row, column }: Position, { top, bottom, left, right }: Range): boolean =>
  row >= top && row <= bottom && column >= left && column <= right

export const integersFrom = (first: number, last: number): number[] =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index)

/** Each column's left edge, then the last one's right edge. */
export function edgesOf(columns: { width: number }[]): number[] {
  let edge = 0
  return [0, ...columns.map(({ width }) => (edge += width))]
}

export function columnAt(edges: number[], x: number): number {
  return clamp(
    edges.findLastIndex((edge) => edge <= x),
    0,
    Math.max(0, edges.length - 2),
  )
}

/** An estimate, since measuring thousands of columns would take too long. */
function textWidth(text: string): number {
  const wide = text.replace(/[ ,.:]/g, '').length
  return wide * DIGIT_WIDTH + (text.length - wide) * PUNCTUATION_WIDTH
}

/** A width that shows the column's name and the longest of `shown`. */
export function fittedWidth({ name, type }: Column, shown: string[]): number {
  const widest = shown.reduce((most, text) => Math.max(most, textWidth(text)), 0)
  const needed = Math.max(widest + 24, name.length * 7.4 + 46, typeLabel(type).length * 6 + 40)
  return Math.round(clamp(needed, MIN_FITTED_WIDTH, isNumeric(type) ? MAX_COLUMN_WIDTH : MAX_FITTED_WIDTH))
}

/** Where a key takes the cursor, before it is kept inside the grid. Undefined for other keys. */
export function moveByKey(
  key: string,
  jump: boolean,
  { row, column }: Position,
  pageRows: number,
): Position | undefined {
  const step = jump ? Infinity : 1
  const moves: Record<string, Position> = {
    ArrowUp: { row: row - step, column },
    ArrowDown: { row: row + step, column },
    ArrowLeft: { row, column: column - step },
    ArrowRight: { row, column: column + step },
    PageUp: { row: row - pageRows, column },
    PageDown: { row: row + pageRows, column },
    Home: { row: jump ? 0 : row, column: 0 },
    End: { row: jump ? Infinity : row, column: Infinity },
  }
  return moves[key]
}
