import type { DataType, Field } from '../../../contract/data-type.ts'
import { encodeBatch } from '../../formats/parquet/encode-batch.ts'
import type { EncodedGroup } from '../../formats/parquet/row-group.ts'
import { Column } from '../../vectors/column.ts'
import { type Batch, bytesOf, isText, type Vector, viewOf } from '../../vectors/vector.ts'
import { binaryReader } from './binary-cells.ts'
import { type CellReader, FITS, INFINITE, MISFIT, ZERO_DATE } from './cell.ts'
import { LIST_HEAD_BYTES, ROW_HEAD_BYTES, type Rows } from './rows.ts'
import { textReader } from './text-cells.ts'

/** At least four bytes of padding follow the rows within `bytes`. */
export interface RowsToDecode extends Rows {
  fields: Field[]
  isBinary: boolean
}

/** How many of a column's values were of each kind. */
export interface Oddities {
  misfits: number
  infinite: number
  zeroDates: number
}

/** A list of one dimension that counts from 1. */
function listReader(readItem: CellReader): CellReader {
  return (column, view, at) => {
    const [items] = column.children
    const dimensions = view.getInt32(at)
    if (dimensions > 1 || (dimensions === 1 && view.getInt32(at + 16) !== 1)) return MISFIT
    const count = dimensions === 0 ? 0 : view.getInt32(at + 12)
    let outcome = FITS
    at += LIST_HEAD_BYTES
    for (let index = 0; index < count; index++, at += 4) {
      const length = view.getInt32(at)
      if (length < 0) items.addMissing()
      else {
        if (items.count === items.capacity) items.grow()
        outcome = readItem(items, view, at + 4, length) || outcome
        if (outcome === MISFIT) return MISFIT
        at += length
      }
    }
    column.words[++column.count] = column.used += count
    return outcome
  }
}

/** `tally` has four counts for each column, by outcome. */
function fill(
  columns: Column[],
  readers: CellReader[],
  view: DataView,
  count: number,
  tally: Int32Array,
): void {
  for (let row = 0, at = 0; row < count; row++) {
    at += ROW_HEAD_BYTES
    for (let place = 0; place < columns.length; place++) {
      const length = view.getInt32(at)
      at += 4
      if (length < 0) columns[place].addMissing()
      else {
        const outcome = readers[place](columns[place], view, at, length)
        if (outcome !== FITS) tally[4 * place + outcome]++
        at += length
      }
    }
  }
}

function holdsOnlyText(type: DataType, vector: Vector): boolean {
  if (type.kind === 'list') return holdsOnlyText(type.item, vector.children[0])
  return type.kind !== 'text' || isText(vector)
}

/** There is no batch if any value is a misfit. */
export function decodeRows({ fields, isBinary, bytes, count }: RowsToDecode): {
  batch?: Batch
  oddities: Oddities[]
} {
  function readerOf(type: DataType): CellReader {
    if (type.kind === 'list') return listReader(readerOf(type.item))
    return isBinary ? binaryReader(type) : textReader(type, bytesOf(bytes))
  }
  const columns = fields.map(({ name, type }) => new Column(type, [name]))
  for (const column of columns) column.expect(count)
  const tally = new Int32Array(4 * columns.length)
  const readers = fields.map(({ type }) => readerOf(type))
  fill(columns, readers, viewOf(bytes), count, tally)
  const vectors = columns.map((column) => column.toVector())
  const oddities = fields.map(({ type }, place) => ({
    misfits: tally[4 * place + MISFIT] || Number(!holdsOnlyText(type, vectors[place])),
    infinite: tally[4 * place + INFINITE],
    zeroDates: tally[4 * place + ZERO_DATE],
  }))
  const fits = oddities.every(({ misfits }) => misfits === 0)
  return { batch: fits ? { rowCount: count, columns: vectors } : undefined, oddities }
}

/** Runs on a worker thread. */
export function rowsToParquet(rows: RowsToDecode): { group?: EncodedGroup; oddities: Oddities[] } {
  const { batch, oddities } = decodeRows(rows)
  return { group: batch && encodeBatch(rows.fields, batch, 'The database'), oddities }
}
