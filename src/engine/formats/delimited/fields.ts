import { unfilled } from '../../columns/arena.ts'
import type { Cells } from '../../columns/cells.ts'
import { touch } from '../../columns/values.ts'
import type { ScanRequest } from '../text-format.ts'

/** The dictionaries of this many columns would not all stay in cache. */
const MANY_COLUMNS = 300

/** Rows, as the places of their fields. */
interface Block {
  bounds: Int32Array
  rowCount: number
  /** 2 if each field has its start and its end. 1 if it ends a delimiter before the next, or `lastGap` at a row's end. */
  fieldInts: number
  lastGap: number
}

/** Turns blocks of rows into columns of cells. */
export interface Fields {
  add(block: Block): void
  cellsOf(column: number): Cells
}

const gapAfter = ({ fieldInts, lastGap }: Block, column: number, width: number): number =>
  column === width - 1 ? lastGap : 2 - fieldInts

/** Codes each block while it is still in cache. */
function codedAtOnce(request: ScanRequest, keys: string[], expectedRows: number): Fields {
  const columns = keys.map((key) => request.newCells(key, expectedRows))
  const width = keys.length
  return {
    add(block) {
      const { bounds, rowCount, fieldInts } = block
      for (let column = 0; column < width; column++) {
        const gap = gapAfter(block, column, width)
        columns[column].append(bounds, column * fieldInts, width * fieldInts, gap, rowCount)
      }
    },
    cellsOf: (column) => columns[column],
  }
}

/** Writes the start and the end of each of one column's fields, from `to` on. */
function copyColumn(block: Block, column: number, width: number, pairs: Int32Array, to: number): void {
  const { bounds, rowCount, fieldInts } = block
  const gap = gapAfter(block, column, width)
  const stride = width * fieldInts
  for (let from = column * fieldInts, end = to + rowCount * 2; to < end; to += 2, from += stride) {
    pairs[to] = bounds[from]
    pairs[to + 1] = bounds[from + 1] - gap
  }
}

/** Keeps only places, and codes a column when it is wanted, in memory that the next one uses again. */
function codedWhenWanted(request: ScanRequest, keys: string[]): Fields {
  const width = keys.length
  /** Each holds a block's first column, then its second, and so on. */
  const blocks: Int32Array[] = []
  let rowCount = 0
  return {
    add(block) {
      const pairs = unfilled(Int32Array, block.rowCount * width * 2)
      for (let column = 0; column < width; column++)
        copyColumn(block, column, width, pairs, column * block.rowCount * 2)
      blocks.push(pairs)
      rowCount += block.rowCount
    },
    cellsOf(column) {
      const pairs = unfilled(Int32Array, rowCount * 2)
      let at = 0
      for (const block of blocks) {
        const length = block.length / width
        for (let from = column * length, end = at + length; at < end;) pairs[at++] = block[from++]
      }
      // Each field lies in a page of its own.
      touch(request.bytes, pairs, 0, pairs.length, 2)
      const cells = request.newCells(keys[column], rowCount)
      cells.append(pairs, 0, 2, 0, rowCount)
      return cells
    },
  }
}

export function fieldsFor(request: ScanRequest, keys: string[], expectedRows: number): Fields {
  return keys.length < MANY_COLUMNS
    ? codedAtOnce(request, keys, expectedRows)
    : codedWhenWanted(request, keys)
}
