import { SluiceError } from '../../../contract/errors.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { type Batch, isBytes, newValues, type Vector } from '../../vectors/vector.ts'
import { BATCH_BYTES, BATCH_ROWS, type TypedReader } from '../typed-format.ts'
import { columnReader, spread } from './read-columns.ts'
import { OutOfRoom, Room, ROOM_BYTES } from './room.ts'
import { allColumns, type Column, fieldOf, isTimestamp, tableColumns } from './schema.ts'
import { type Slice, slicesOf } from './slices.ts'
import { StripeStreams } from './stripe.ts'
import { survey } from './survey.ts'
import { type FileTraits, readTail, type Tail } from './tail.ts'

const MAX_ROW_BYTES = 1 << 28

interface Plan {
  traits: FileTraits
  root: Column
  /** About the memory that a row takes. */
  rowBytes: number
}

function estimateRowBytes({ root, footer: { statistics, rowCount = 0 } }: Tail): number {
  let total = 0
  for (const column of allColumns(root)) {
    const { count = rowCount, texts, binaries } = statistics[column.id] ?? {}
    const width = isBytes(column.leaf) ? 8 : newValues(column.leaf, 1).byteLength
    if (column.kind !== 'struct') total += count * width * (isTimestamp(column) ? 2 : 1)
    total += Number((texts ?? binaries)?.sum ?? 0)
  }
  return Math.max(1, total / Math.max(1, rowCount))
}

/** A row that is missing as a whole has each of its columns missing. */
function columnsOf(root: Column, vector: Vector): Vector[] {
  if (root.kind !== 'struct') return [vector]
  const { present, children } = vector
  return present ? children.map((child) => spread(child, present.slice())) : children
}

/** Takes as many rows as should fit. If they turn out not to, it goes back and takes fewer. */
function* decode(file: SeekableFile, { traits, root, rowBytes }: Plan, slice: Slice): Generator<Batch> {
  const stripe = new StripeStreams(file, traits, slice.stripe, slice.positions)
  const read = columnReader(stripe, root)
  using room = new Room()
  let fitting = BATCH_BYTES / rowBytes
  for (let left = slice.rowCount; left > 0;) {
    const batchCount = Math.max(1, Math.round(left / Math.max(1, fitting)), Math.ceil(left / BATCH_ROWS))
    const rowCount = Math.ceil(left / batchCount)
    const marks = stripe.inputs.map((input) => input.mark())
    room.clear(rowCount === 1 ? MAX_ROW_BYTES : ROOM_BYTES)
    let vector: Vector
    try {
      vector = read(rowCount, room)
    } catch (error) {
      if (!(error instanceof OutOfRoom)) throw error
      if (rowCount === 1)
        throw new SluiceError(
          'limit',
          `${file.name} has a row over the limit of ${MAX_ROW_BYTES >> 20} MB ${stripe.place(root)}.`,
        )
      for (const goBack of marks) goBack()
      fitting = rowCount / 2
      continue
    }
    left -= rowCount
    fitting = (rowCount * BATCH_BYTES) / room.claimed
    yield { rowCount, columns: columnsOf(root, vector) }
  }
}

export const reader: TypedReader<Plan, Slice> = {
  async open(file) {
    const tail = readTail(file)
    const { traits, root } = tail
    const notices = survey(file, tail)
    const rowBytes = estimateRowBytes(tail)
    return {
      fields: tableColumns(root).map(fieldOf),
      plan: { traits, root, rowBytes },
      codecs: traits.codec === 'none' ? [] : [traits.codec],
      notices,
      slices: slicesOf(file, tail, rowBytes),
    }
  },
  decode,
}
