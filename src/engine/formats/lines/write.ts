import { SeekableFile } from '../../bytes/seekable.ts'
import { PieceWriter, type Turn } from '../../threads/turns.ts'
import { copyRange } from '../../vectors/copy.ts'
import { putUsualFloat, putWhole } from '../../vectors/digits.ts'
import { LONGEST_ESCAPE } from '../../vectors/json-text.ts'
import { type ParquetSlice, wrongRowCount } from '../parquet/read.ts'
import { ColumnMemory, flatPages } from '../parquet/read-flat.ts'
import type { Node } from '../parquet/read-schema.ts'
import { ColumnCells, DOUBLE, LEAST_COPY, LONG, TEXT } from './column-cells.ts'
import { LINE_STYLES, type LineFormatName, type LineStyle } from './styles.ts'

/** A block is written once half full, while it is still in cache. */
const BLOCK_BYTES = 1 << 19
/** Longer cells and texts take the slow way. */
const USUAL_BYTES = 1 << 12
/** After the block there is room for a key and its value, and for what copying by words runs over. */
const OUT = new DataView(new ArrayBuffer(BLOCK_BYTES + (LONGEST_ESCAPE + 2) * USUAL_BYTES))
const LINES_AT_ONCE = 64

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
  if (length <= 8) return (at + length) | 0
  OUT.setFloat64((at + 8) | 0, cells.getFloat64((start + 8) | 0, true), true)
  OUT.setFloat64((at + 16) | 0, cells.getFloat64((start + 16) | 0, true), true)
  for (let done = LEAST_COPY; done < length; done = (done + 8) | 0)
    OUT.setFloat64((at + done) | 0, cells.getFloat64((start + done) | 0, true), true)
  return (at + length) | 0
}

function putValue(
  writer: PieceWriter,
  at: number,
  style: LineStyle,
  column: ColumnCells,
  index: number,
): number {
  const { kind, values, offsets } = column
  let after = -1
  if (kind === TEXT) {
    const start = offsets[index]
    const end = offsets[index + 1]
    if (end - start <= USUAL_BYTES) after = style.putText(OUT, at, values, start, end)
  } else if (kind === DOUBLE) {
    const value = values.getFloat64(8 * index, true)
    if (Math.abs(value) >= style.leastPlainFloat) after = putUsualFloat(OUT, at, value)
  } else if (kind === LONG) {
    const low = values.getInt32(8 * index, true)
    if ((values.getInt32(8 * index + 4, true) | (low >> 31)) === 0) after = putWhole(OUT, at, low)
  }
  if (after >= 0) return after
  const { view, length } = column.textOf(index)
  return putAnyRange(writer, at, view, 0, length)
}

function putLines(
  writer: PieceWriter,
  from: number,
  style: LineStyle,
  columns: ColumnCells[],
  count: number,
): number {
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
      if (place === 0) at = putValue(writer, at, style, column, entry - 1)
    }
    OUT.setUint16(at, style.end, true)
    at = (at + style.endBytes) | 0
  }
  return at
}

interface LinesOrder {
  format: LineFormatName
  source: string
  nodes: Node[]
  names: string[]
  slice: ParquetSlice
  path: string
  turn: Turn
  piece: number
}

/** Appends a slice of Parquet's plain columns to a file, a line for each row. Gives the number of bytes. */
export function writeLines({ format, source, nodes, names, slice, path, turn, piece }: LinesOrder): number {
  const style = LINE_STYLES[format]
  using writer = new PieceWriter(path, turn, piece)
  using file = new SeekableFile(source, source)
  const columns = nodes.map((node, place) => {
    const pages = flatPages(file, node, slice, (memories[place] ??= new ColumnMemory()))
    return new ColumnCells(names[place], node.type, place === 0, style, pages)
  })
  let at = 0
  for (let left = slice.rowCount; ;) {
    const atHand = columns.map((column) => column.rowsAtHand())
    const uneven = atHand.findIndex((rows) => rows > left || (rows === 0 && left > 0))
    if (uneven >= 0) throw wrongRowCount(file, nodes[uneven], slice)
    if (left === 0) break
    const rows = Math.min(...atHand)
    for (let row = 0; row < rows; row += LINES_AT_ONCE) {
      at = putLines(writer, at, style, columns, Math.min(LINES_AT_ONCE, rows - row))
      if (at >= BLOCK_BYTES / 2) at = flush(writer, at)
    }
    left -= rows
  }
  flush(writer, at)
  return writer.finish()
}
