import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { asDamage, atByte, damaged } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { joinBatches, joinVectors } from '../../vectors/join.ts'
import type { Allocate } from '../../vectors/recycled.ts'
import type { Batch, Vector } from '../../vectors/vector.ts'
import { BATCH_BYTES, BATCH_ROWS, type TypedReader } from '../typed-format.ts'
import { arraysOf, Body } from './arrays.ts'
import { type ArrowField, Unfit, withParts } from './layout.ts'
import { type ArrowFile, openArrow, type StoredBatch } from './messages.ts'
import { type Context, toVector } from './to-vector.ts'

/** A batch with the dictionaries in force for it, by id. Each is its first batch and its deltas. */
interface Linked {
  batch: StoredBatch
  dictionaries: Map<number, Linked[]>
}

interface Rows {
  linked: Linked
  start: number
  count: number
}

/** Each inner list is joined into one batch. */
type Slice = Rows[][]

/** About what the objects for one array take, which is what limits the gathering of tiny batches. */
const ARRAY_BYTES = 512
/** Such a batch makes a fair row group, and joining it to another would only cost a copy. */
const ENOUGH = { rows: 1 << 16, bytes: BATCH_BYTES / 4 }

export const codecName = (codec: string): string => codec.replace('-frame', '')

function memoryOf({ unpackedLengths, nodes }: StoredBatch): number {
  return unpackedLengths.reduce((sum, length) => sum + length, (nodes.length / 2) * ARRAY_BYTES)
}

function dictionariesIn(fields: ArrowField[]): Map<number, ArrowField> {
  const layouts = fields.flatMap(withParts).map(({ layout }) => layout)
  return new Map(
    layouts.flatMap((layout) => (layout.kind === 'dictionary' ? [[layout.id, layout.entries]] : [])),
  )
}

function* linkedBatches(file: SeekableFile, arrow: ArrowFile): Generator<Linked> {
  const entryFields = dictionariesIn(arrow.fields)
  let current = new Map([...entryFields.keys()].map((id): [number, Linked[]] => [id, []]))
  for (const batch of arrow.batches()) {
    if (!batch.dictionary) {
      yield { batch, dictionaries: current }
      continue
    }
    const { id, isDelta } = batch.dictionary
    const entries = entryFields.get(id)
    if (!entries) throw damaged(file.name, atByte(batch.offset), 'a dictionary belongs to no column')
    // A delta only adds entries, so earlier batches can share the longer dictionary.
    if (!isDelta && current.get(id)!.length > 0) current = new Map(current).set(id, [])
    const inner = [...dictionariesIn([entries]).keys()].filter((other) => other !== id)
    const linked = { batch, dictionaries: new Map(inner.map((other) => [other, current.get(other)!])) }
    current.get(id)!.push(linked)
    yield linked
  }
}

/** Small batches are gathered and large ones cut. A packed one stays on one thread, which unpacks it once. */
function* slicesOf(file: SeekableFile, arrow: ArrowFile): Generator<{ slice: Slice; bytes: number }> {
  const empty = (): { parts: Rows[]; rows: number; memory: number; bytes: number } => ({
    parts: [],
    rows: 0,
    memory: 0,
    bytes: 0,
  })
  let gathered = empty()
  for (const linked of linkedBatches(file, arrow)) {
    const { batch } = linked
    const rows = batch.dictionary ? 0 : batch.rowCount
    const memory = memoryOf(batch)
    const bytes = batch.bodyOffset + batch.bodyLength - batch.offset
    const isEnough = gathered.rows >= ENOUGH.rows && gathered.memory >= ENOUGH.bytes
    const isFull = gathered.rows + rows > BATCH_ROWS || gathered.memory + memory > BATCH_BYTES
    if (gathered.rows > 0 && (isEnough || isFull)) {
      yield { slice: [gathered.parts], bytes: gathered.bytes }
      gathered = empty()
    }
    const step = Math.ceil(rows / Math.ceil(Math.max(memory / BATCH_BYTES, rows / BATCH_ROWS)))
    const parts: Rows[] = []
    for (let start = 0; start < rows; start += step)
      parts.push({ linked, start, count: Math.min(step, rows - start) })
    if (parts.length < 2) {
      gathered.parts.push(...parts)
      gathered.rows += rows
      // A dictionary that outlasts the slice is held once, however many rows are gathered.
      gathered.memory += batch.dictionary && gathered.rows === 0 ? 0 : memory
      gathered.bytes += bytes
    } else if (batch.codec) yield { slice: parts.map((part) => [part]), bytes }
    else for (const part of parts) yield { slice: [[part]], bytes: Math.floor(bytes / parts.length) }
  }
  if (gathered.rows > 0) yield { slice: [gathered.parts], bytes: gathered.bytes }
}

function noticesOf(column: ArrowField): Notice[] {
  return withParts(column)
    .filter(({ readAs }) => readAs)
    .map(({ name, declared, readAs }) => ({
      level: 'info',
      column: column.name,
      message: `"${name}"${name === column.name ? '' : ` in "${column.name}"`} has the Arrow type ${declared}, and is read as ${readAs}.`,
    }))
}

function inBatch<Result>(
  file: SeekableFile,
  batch: StoredBatch,
  column: string | null,
  read: () => Result,
): Result {
  try {
    return read()
  } catch (error) {
    const place = `in ${column === null ? '' : `column "${column}" of `}the batch ${atByte(batch.offset)}`
    if (!(error instanceof Unfit)) throw asDamage(error, file.name, place)
    throw new SluiceError('unsupported', `${file.name} cannot be read ${place}: ${error.message}.`, {
      advice: 'Have the column written with another type, or in smaller batches.',
    })
  }
}

/** Decodes rows of one batch. `known` holds the dictionaries that are decoded already. */
function openBatch(
  file: SeekableFile,
  fields: ArrowField[],
  { batch, dictionaries }: Linked,
  known: Map<Linked[], Vector>,
  allocate?: Allocate,
): (start: number, count: number) => Batch {
  const arrays = inBatch(file, batch, null, () => arraysOf(fields, batch))
  const context: Context = {
    body: new Body(file, batch, allocate),
    dictionary(id, entries) {
      const parts = dictionaries.get(id)
      if (!parts?.length) throw new Error('its dictionary is missing')
      if (!known.has(parts)) {
        const vectors = parts.map(
          (part) => openBatch(file, [entries], part, known)(0, part.batch.rowCount).columns[0],
        )
        known.set(parts, joinVectors(entries.type, vectors))
      }
      return known.get(parts)!
    },
  }
  return (start, rowCount) => ({
    rowCount,
    columns: arrays.map((array) =>
      inBatch(file, batch, array.field.name, () => toVector(context, array, start, rowCount)),
    ),
  })
}

export const reader: TypedReader<ArrowField[], Slice> = {
  async open(file) {
    const arrow = openArrow(file)
    const [first] = arrow.batches()
    return {
      fields: arrow.fields.map(({ name, type }) => ({ name, type })),
      plan: arrow.fields,
      codecs: first?.codec ? [codecName(first.codec)] : [],
      notices: arrow.fields.flatMap(noticesOf),
      slices: slicesOf(file, arrow),
    }
  },

  *decode(file, fields, slice, allocate) {
    const known = new Map<Linked[], Vector>()
    let open: { linked: Linked; decode: ReturnType<typeof openBatch> } | undefined
    for (const parts of slice) {
      const batches = parts.map(({ linked, start, count }) => {
        if (open?.linked !== linked)
          open = { linked, decode: openBatch(file, fields, linked, known, allocate) }
        return open.decode(start, count)
      })
      yield joinBatches(fields, batches)
    }
  },
}
