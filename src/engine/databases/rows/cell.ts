import type { Column } from '../../vectors/column.ts'

/** Reading a cell adds it to its column, unless it is a `MISFIT`: a value that the column's type cannot hold. */
export const FITS = 0
export const MISFIT = 1
export const INFINITE = 2
export const ZERO_DATE = 3

/** Gives one of the above. The column has room for the value. */
export type CellReader = (column: Column, view: DataView, at: number, length: number) => number

export const WORD = 2 ** 32

export function putWord(column: Column, word: number): number {
  column.words[column.count++] = word
  return FITS
}

export function putWords(column: Column, high: number, low: number): number {
  const at = 2 * column.count++
  column.words[at] = low
  column.words[at + 1] = high
  return FITS
}

/** A safe integer, in 64 bits. */
export const putWhole = (column: Column, value: number): number =>
  putWords(column, Math.floor(value / WORD), value >>> 0)

/** In `width` words of 32 bits. */
export function putBig(column: Column, value: bigint, width: number): number {
  const at = width * column.count++
  for (let word = 0; word < width; word++, value >>= 32n)
    column.words[at + word] = Number(BigInt.asIntN(32, value))
  return FITS
}

export const readBytes: CellReader = (column, view, at, length) => {
  // Whole words are copied, and the buffer that they come from is padded.
  if (column.used + length + 4 > column.view.byteLength) column.growBytes(length + 4)
  const { view: to, used } = column
  if (length > 64)
    new Uint8Array(to.buffer).set(new Uint8Array(view.buffer, view.byteOffset + at, length), used)
  else
    for (let word = 0; word < length; word += 4)
      to.setInt32(used + word, view.getInt32(at + word, true), true)
  column.words[++column.count] = column.used += length
  return FITS
}
