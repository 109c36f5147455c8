import { SeekableFile } from '../../bytes/seekable.ts'
import { PieceWriter, type Turn } from '../../threads/turns.ts'
import { copyRange } from '../../vectors/copy.ts'
import { putUsualFloat, putWhole } from '../../vectors/digits.ts'
import { LONGEST_ESCAPE, putJsonText } from '../../vectors/json-text.ts'
import { type ParquetSlice, wrongRowCount } from '../parquet/read.ts'
import { ColumnMemory, flatPages } from '../parquet/read-flat.ts'
import type { Node } from '../parquet/read-schema.ts'
import { ColumnCells, DOUBLE, LEAST_COPY, LONG, TEXT } from './column-cells.ts'
import { QUOTE } from './tokens.ts'

/** A block is written once half full, while it is still in cache. */
const BLOCK_BYTES = 1 << 19
/** Longer cells and texts take the slow way. */
const USUAL_BYTES = 1 << 12
/** After the block there is room for a key and its value, and for what copying by words runs over. */
const OUT = new DataView(new ArrayBuffer(BLOCK_BYTES + (LONGEST_ESCAPE + 2) * USUAL_BYTES))
const LINES_AT_ONCE = 64
const LINE_END = 0x0a7d

const memories: ColumnMemory[] = []

// Each step takes the place in `OUT`, and gives the next.

function flush(writer: PieceWriter, at: number): number {
  writer.write(new Uint8Array(OUT.buffer, 0, at))
  return 0
}

function putAnyRange(writer: PieceWriter, at: number, from: DataView, start: number, length: number): number {
  if (at + length > BLOCK_BYTES) {
    flush(writer, at)
    writer.write(new Uint8Array(from.buffer, from.byteOffset + start, length))
    return 0
  }
  copyRange(from, start, length, OUT, at)
  return at + length
}

function putCell(at: number, cells: DataView, start: number, length: number): number {
  OUT.setFloat64(at, cells.getFloat64(start, true), true)
  OUT.setFloat64((at + 8) | 0, cells.getFloat64((start + 8) | 0, true), true)
  OUT.setFloat64((at + 16) | 0, cells.getFloat64((start + 16) | 0, true), true)
  for (let done = LEAST_COPY; done < length; done = (done + 8) | 0)
    OUT.setFloat64((at + done) | 0, cells.getFloat64((start + done) | 0, true), true)
  return (at + length) | 0
}

/** Gives -1 for long text. */
function putUsualText(at: number, { values, offsets }: ColumnCells, index: number): number {
  const start = offsets[index]
  const end = offsets[index + 1]
  if (end - start > USUAL_BYTES) return -1
  OUT.setUint8(at, QUOTE)
  const last = putJsonText(OUT, (at + 1) | 0, values, start, end)
  OUT.setUint8(last, QUOTE)
  return (last + 1) | 0
}

function putValue(writer: PieceWriter, at: number, column: ColumnCells, index: number): number {
  const { kind, values } = column
  let after = -1
  if (kind === TEXT) after = putUsualText(at, column, index)
  else if (kind === DOUBLE) after = putUsualFloat(OUT, at, values.getFloat64(8 * index, true))
  else if (kind === LONG) {
    const low = values.getInt32(8 * index, true)
    if ((values.getInt32(8 * index + 4, true) | (low >> 31)) === 0) after = putWhole(OUT, at, low)
  }
  if (after >= 0) return after
  const { view, length } = column.textOf(index)
  return putAnyRange(writer, at, view, 0, length)
}

function putLines(writer: PieceWriter, from: number, columns: ColumnCells[], count: number): number {
  let at = from | 0
  for (let row = 0; row < count; row++) {
    for (let index = 0; index < columns.length; index++) {
      const column = columns[index]
      const entry = column.entries[column.next++]
      const place = entry <= column.known ? (2 * entry + 2) | 0 : 0
      const start = column.bounds[place]
      const length = column.bounds[place + 1]
      at =
        length <= USUAL_BYTES && at <= BLOCK_BYTES
          ? putCell(at, column.cells, start, length)
          : putAnyRange(writer, at, column.cells, start, length)
      if (place === 0) at = putValue(writer, at, column, entry - 1)
    }
    OUT.setUint16(at, LINE_END, true)
    at = (at + 2) | 0
  }
  return at
}

interface LinesOrder {
  source: string
  nodes: Node[]
  names: string[]
  slice: ParquetSlice
  path: string
  turn: Turn
  piece: number
}

/** Appends a slice of Parquet's plain columns to a file, as JSON Lines. Gives the number of bytes. */
export function writeLines({ source, nodes, names, slice, path, turn, piece }: LinesOrder): number {
  using writer = new PieceWriter(path, turn, piece)
  using file = new SeekableFile(source, source)
  const columns = nodes.map((node, place) => {
    const pages = flatPages(file, node, slice, (memories[place] ??= new ColumnMemory()))
    return new ColumnCells(names[place], node.type, place === 0, pages)
  })
  let at = 0
  for (let left = slice.rowCount; ;) {
    const atHand = columns.map((column) => column.rowsAtHand())
    const uneven = atHand.findIndex((rows) => rows > left || (rows === 0 && left > 0))
    if (uneven >= 0) throw wrongRowCount(file, nodes[uneven], slice)
    if (left === 0) break
    const rows = Math.min(...atHand)
    for (let row = 0; row < rows; row += LINES_AT_ONCE) {
      at = putLines(writer, at, columns, Math.min(LINES_AT_ONCE, rows - row))
      if (at >= BLOCK_BYTES / 2) at = flush(writer, at)
    }
    left -= rows
  }
  flush(writer, at)
  return writer.finish()
}
