import { copyRange } from '../../vectors/copy.ts'
import type { Column } from '../../vectors/column.ts'

/** The bytes of one key or value, and how far they have been read. */
export interface Input {
  bytes: Buffer
  view: DataView
  at: number
  end: number
}

/** Reads one value from the input into a column. */
export type Fill = (input: Input) => void

/** Gives the new value's number. It may replace the column's `words`. */
export function nextValue(column: Column): number {
  if (column.count === column.capacity) column.grow()
  return column.count++
}

/** Of a type that takes `size` words, the others holding the sign. */
export function addWords(column: Column, size: number, low: number, high: number): void {
  const at = nextValue(column) * size
  column.words[at] = low
  if (size > 1) column.words[at + 1] = high
  if (size > 2) column.words[at + 2] = column.words[at + 3] = high >> 31
}

export function addBytes(column: Column, from: DataView, start: number, length: number): void {
  if (column.count === column.capacity) column.grow()
  if (column.used + length > column.view.byteLength) column.growBytes(length)
  copyRange(from, start, length, column.view, column.used)
  column.words[++column.count] = column.used += length
}

export function addText(column: Column, text: string): void {
  if (column.count === column.capacity) column.grow()
  column.addText(text)
}
