import { isMainThread } from 'node:worker_threads'
import type { Field } from '../../contract/data-type.ts'
import type { Preview } from '../../contract/dataset.ts'
import { joined } from '../bytes/reading.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import { rowsToParquet } from '../databases/rows/decode.ts'
import { encodeBatch } from '../formats/parquet/encode-batch.ts'
import { decodeParquet, type ParquetSlice } from '../formats/parquet/read.ts'
import type { Node } from '../formats/parquet/read-schema.ts'
import type { EncodedGroup } from '../formats/parquet/row-group.ts'
import type { TypedReader } from '../formats/typed-format.ts'
import { TYPED_FORMATS, type TypedFormatName } from '../formats/typed-table.ts'
import { type Allocate, allocateFresh, Recycled } from '../vectors/recycled.ts'
import { firstRows, gridSpeller, SHOWN_CHARACTERS } from '../vectors/shown-texts.ts'
import type { Speller } from '../vectors/value-texts.ts'
import { bytesOf } from '../vectors/vector.ts'

const memory = new Recycled()

/** A worker has one task at a time, but the main thread may have several. */
const memoryOfTask = (): Allocate => (isMainThread ? allocateFresh : memory.start())

interface SliceOf<Plan, Slice> {
  path: string
  name: string
  plan: Plan
  slice: Slice
  /** Shared memory for the result, which nearly always fits it. */
  room: Uint8Array
}

async function sliceToParquet({
  format,
  fields,
  path,
  name,
  plan,
  slice,
  room,
  shownRows,
}: SliceOf<unknown, unknown> & {
  format: TypedFormatName | 'parquet'
  fields: Field[]
  /** How many of its first rows to give as text too. */
  shownRows: number
}): Promise<{ groups: EncodedGroup[]; shown?: Preview['rows'] }> {
  using file = new SeekableFile(path, name)
  const reader: Pick<TypedReader, 'decode'> =
    format === 'parquet' ? { decode: decodeParquet } : TYPED_FORMATS[format].reader!
  const groups: EncodedGroup[] = []
  let shown: Preview['rows'] | undefined
  let free = bytesOf(room)
  for await (const batch of reader.decode(file, plan, slice, memoryOfTask())) {
    if (batch.rowCount === 0) continue
    const spellerAt = (place: number): Speller =>
      gridSpeller(fields[place].type, batch.columns[place], SHOWN_CHARACTERS)
    groups.push(encodeBatch(fields, batch, name, free))
    if (shownRows > 0) shown ??= firstRows(batch.columns, spellerAt, shownRows)
    free = free.subarray(groups.at(-1)!.bytes.length)
  }
  return { groups, shown }
}

async function sliceFromParquet({
  format,
  writerPlan,
  firstRow,
  room,
  path,
  name,
  plan,
  slice,
}: SliceOf<Node[], ParquetSlice> & {
  format: TypedFormatName
  writerPlan: unknown
  firstRow: number
}): Promise<{ bytes: Uint8Array; facts: unknown }> {
  using file = new SeekableFile(path, name)
  const allocate = memoryOfTask()
  const [batch] = decodeParquet(file, plan, slice, allocate)
  const { parts, facts } = await TYPED_FORMATS[format].writer!.encode(batch, writerPlan, firstRow, {
    room: bytesOf(room),
    allocate,
  })
  return { bytes: joined(parts, room), facts }
}

/** The typed formats have threads of their own, so that reading text does not wait for their code to load. */
export const typedTasks = { sliceToParquet, sliceFromParquet, rowsToParquet }
