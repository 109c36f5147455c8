import type { Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { Sink } from '../../text/sink.ts'
import { jsonValue, putRange, viewOf } from '../../vectors/spell.ts'
import { type Batch, type Vector, wordsOf } from '../../vectors/vector.ts'
import { isText } from '../parquet/encode-bytes.ts'
import type { TypedWriter } from '../typed-format.ts'

// A line is copied together from cells, each a key with its value. Each different value is spelled only once.

const BLOCK_CELLS = 1 << 13
/** Integers from minus this up to this are remembered. */
const SMALL = 1 << 13
const LINE_END = viewOf(Buffer.from('}\n'))
const NULL = viewOf(Buffer.from('null'))

/** Those remembered for the batch, and after them those of the block at hand. */
const cells = new Sink()

class ColumnCells {
  /** The start and the length of each remembered cell. That of a missing value comes first. */
  private readonly known: Int32Array
  private readonly present: Uint8Array | null
  /** With `width` words for each value. Null if no value is remembered. */
  private readonly keys: Int32Array | null
  private readonly width: number
  private readonly bias: number
  private readonly lead: DataView
  private readonly isLast: boolean
  private readonly spell: (index: number) => void
  private next = 0

  constructor({ name, type }: Field, vector: Vector, place: number, isLast: boolean) {
    const isInteger = type.kind === 'integer' && !type.unsigned
    this.keys = vector.codes ?? (isInteger ? wordsOf(vector.values) : null)
    this.width = isInteger && type.bits === 64 ? 2 : 1
    this.bias = isInteger ? SMALL + 1 : 1
    this.known = new Int32Array(2 * (isInteger ? 2 * SMALL + 1 : vector.codes ? vector.offsets!.length : 1))
    this.present = vector.present
    this.lead = viewOf(Buffer.from(`${place === 0 ? '{' : ','}${JSON.stringify(name)}:`))
    this.isLast = isLast
    this.spell = jsonValue(type, vector, cells)
  }

  /** Notes where the cells of some rows are. One that is not remembered gets the length 0. */
  noteKnown(from: number, to: number, bounds: Int32Array, first: number, stride: number): void {
    const { known, present, keys, width, bias } = this
    let index = this.next
    for (let row = from, at = first; row < to; row++, at += stride) {
      let entry = 0
      if (present === null || present[row] === 1) {
        const low = keys === null ? 0 : keys[index * width]
        const fits = keys !== null && (width === 1 || keys[index * 2 + 1] === low >> 31)
        entry = fits ? 2 * (low + bias) : 0
        index++
        if (!(entry > 0 && entry < known.length)) {
          bounds[at] = index - 1
          bounds[at + 1] = 0
          continue
        }
      }
      if (known[entry + 1] === 0) this.append(entry === 0 ? -1 : index - 1, known, entry)
      bounds[at] = known[entry]
      bounds[at + 1] = known[entry + 1]
    }
    this.next = index
  }

  /** Spells the cells that `noteKnown` left, each of which holds the number of its value. */
  noteOthers(bounds: Int32Array, first: number, end: number, stride: number): void {
    for (let at = first; at < end; at += stride) if (bounds[at + 1] === 0) this.append(bounds[at], bounds, at)
  }

  private append(index: number, bounds: Int32Array, at: number): void {
    bounds[at] = cells.length
    putRange(cells, this.lead, 0, this.lead.byteLength)
    if (index < 0) putRange(cells, NULL, 0, NULL.byteLength)
    else this.spell(index)
    if (this.isLast) putRange(cells, LINE_END, 0, LINE_END.byteLength)
    bounds[at + 1] = cells.length - bounds[at]
  }
}

function lengthOf(bounds: Int32Array, end: number): number {
  let length = 0
  for (let at = 1; at < end; at += 2) length += bounds[at]
  return length
}

/** Copies 8 bytes at a time, for which both sides have padding. */
function copyCells(bounds: Int32Array, end: number, from: DataView, to: DataView, start: number): number {
  let place = start | 0
  for (let at = 0; at < end; at += 2) {
    const source = bounds[at]
    const length = bounds[at + 1]
    for (let done = 0; done < length; done = (done + 8) | 0) {
      to.setInt32((place + done) | 0, from.getInt32((source + done) | 0, true), true)
      to.setInt32((place + done + 4) | 0, from.getInt32((source + done + 4) | 0, true), true)
    }
    place = (place + length) | 0
  }
  return place
}

function encodeLines({ rowCount, columns }: Batch, fields: Field[], out: Sink): Uint8Array {
  cells.length = 0
  const writers = fields.map((field, place) => {
    if (field.type.kind === 'text' && !isText(columns[place]))
      throw new SluiceError('damaged', `The column ${field.name} holds bytes that are not UTF-8.`)
    return new ColumnCells(field, columns[place], place, place === fields.length - 1)
  })
  const [blockRows, stride] = [Math.ceil(BLOCK_CELLS / fields.length), 2 * fields.length]
  const bounds = new Int32Array(blockRows * stride)
  for (let from = 0; from < rowCount; from += blockRows) {
    const to = Math.min(rowCount, from + blockRows)
    const end = (to - from) * stride
    writers.forEach((writer, place) => writer.noteKnown(from, to, bounds, 2 * place, stride))
    const remembered = cells.length
    writers.forEach((writer, place) => writer.noteOthers(bounds, 2 * place, end, stride))
    out.reserve(lengthOf(bounds, end))
    out.length = copyCells(bounds, end, cells.view, out.view, out.length)
    cells.length = remembered
  }
  return out.written()
}

export const jsonLinesWriter: TypedWriter<Field[], null> = {
  caveats: () => [],
  start: async (fields) => ({ plan: fields, header: new Uint8Array() }),
  encode: async (batch, fields, _firstRow, room) => ({
    parts: [encodeLines(batch, fields, new Sink(room))],
    facts: null,
  }),
  finish: async () => new Uint8Array(),
}
