import { unfilled } from '../../columns/arena.ts'
import type { Cells } from '../../columns/cells.ts'
import { roomToJoin, touch } from '../../columns/values.ts'
import type { Sink } from '../../text/sink.ts'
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
  columnAt(column: number): { cells: Cells; joined?: Sink }
}

const gapAfter = ({ fieldInts, lastGap }: Block, column: number, width: number): number =>
  column === width - 1 ? lastGap : 2 - fieldInts

function joinCells({ starts, lengths, count }: Cells, from: number, text: DataView, joined: Sink): void {
  for (let cell = from; cell < count; cell++)
    joined.copy(text, starts[cell], (starts[cell] + lengths[cell]) | 0)
}

/** Codes each block while it is still in cache. Closures in place of a class would be compiled anew for each chunk. */
class CodedAtOnce implements Fields {
  private readonly text: DataView
  private readonly quotedFields: boolean[]
  private readonly columns: { cells: Cells; joined: Sink | undefined }[]

  /** Text that hardly repeats goes end to end into its page, and is quicker to copy now. */
  constructor(request: ScanRequest, keys: string[], expectedRows: number, quotedFields: boolean[]) {
    this.text = request.view
    this.quotedFields = quotedFields
    const cells = keys.map((key) => request.newCells(key, expectedRows))
    const joins = keys.map(
      (key, column) => !cells[column].codes && !request.decoder && request.isSurelyText(key),
    )
    // Room that is never touched costs nothing, so there is up to three times the chunk.
    const share = Math.ceil(request.bytes.length / Math.max(1, joins.filter(Boolean).length - 2))
    this.columns = cells.map((cells, column) => ({
      cells,
      joined: joins[column] ? roomToJoin(share) : undefined,
    }))
  }

  add(block: Block): void {
    const { bounds, rowCount, fieldInts } = block
    const width = this.columns.length
    for (let place = 0; place < width; place++) {
      const column = this.columns[place]
      const { cells, joined } = column
      cells.append(bounds, place * fieldInts, width * fieldInts, gapAfter(block, place, width), rowCount)
      if (joined && this.quotedFields[place]) column.joined = undefined
      else if (joined) joinCells(cells, cells.count - rowCount, this.text, joined)
    }
  }

  columnAt(column: number): { cells: Cells; joined?: Sink } {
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

  columnAt(column: number): { cells: Cells } {
    const { request, rowCount } = this
    const cells = request.newCells(this.keys[column], rowCount).withRoomFor(rowCount)
    for (const pairs of this.blocks) {
      const length = pairs.length / this.keys.length
      // Each field lies in a page of its own.
      touch(request.bytes, pairs, column * length, (column + 1) * length, 2)
      cells.append(pairs, column * length, 2, 0, length / 2)
    }
    return { cells }
  }
}

/** `quotedFields` is the row splitter's, which keeps it current. */
export function fieldsFor(
  request: ScanRequest,
  keys: string[],
  expectedRows: number,
  quotedFields: boolean[],
): Fields {
  return keys.length < MANY_COLUMNS
    ? new CodedAtOnce(request, keys, expectedRows, quotedFields)
    : new CodedWhenWanted(request, keys)
}
