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

/** Codes each block while it is still in cache. Closures in place of a class would be compiled anew for each chunk. */
class CodedAtOnce implements Fields {
  private readonly columns: Cells[]

  constructor(request: ScanRequest, keys: string[], expectedRows: number) {
    this.columns = keys.map((key) => request.newCells(key, expectedRows))
  }

  add(block: Block): void {
    const { bounds, rowCount, fieldInts } = block
    const width = this.columns.length
    for (let column = 0; column < width; column++) {
      const gap = gapAfter(block, column, width)
      this.columns[column].append(bounds, column * fieldInts, width * fieldInts, gap, rowCount)
    }
  }

  cellsOf(column: number): Cells {
    return this.columns[column]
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
class CodedWhenWanted implements Fields {
  private readonly request: ScanRequest
  private readonly keys: string[]
  /** Each holds a block's first column, then its second, and so on. */
  private readonly blocks: Int32Array[] = []
  private rowCount = 0

  constructor(request: ScanRequest, keys: string[]) {
    this.request = request
    this.keys = keys
  }

  add(block: Block): void {
    const width = this.keys.length
    const pairs = unfilled(Int32Array, block.rowCount * width * 2)
    this.blocks.push(pairs)
    this.rowCount += block.rowCount
    for (let column = 0; column < width; column++)
      copyColumn(block, column, width, pairs, column * block.rowCount * 2)
  }

  cellsOf(column: number): Cells {
    const { request, rowCount } = this
    const cells = request.newCells(this.keys[column], rowCount).withRoomFor(rowCount)
    for (const pairs of this.blocks) {
      const length = pairs.length / this.keys.length
      // Each field lies in a page of its own.
      touch(request.bytes, pairs, column * length, (column + 1) * length, 2)
      cells.append(pairs, column * length, 2, 0, length / 2)
    }
    return cells
  }
}

export function fieldsFor(request: ScanRequest, keys: string[], expectedRows: number): Fields {
  return keys.length < MANY_COLUMNS
    ? new CodedAtOnce(request, keys, expectedRows)
    : new CodedWhenWanted(request, keys)
}
