import { isMainThread } from 'node:worker_threads'
import type { Field } from '../../contract/data-type.ts'
import { joined } from '../bytes/reading.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import { rowsToParquet } from '../databases/rows/decode.ts'
import { encodeBatch } from '../formats/parquet/encode-batch.ts'
import { decodeParquet, type ParquetSlice } from '../formats/parquet/read.ts'
import type { Node } from '../formats/parquet/read-schema.ts'
import type { EncodedGroup } from '../formats/parquet/write.ts'
import type { TypedReader } from '../formats/typed-format.ts'
import { TYPED_FORMATS, type TypedFormatName } from '../formats/typed-table.ts'
import { Recycled } from '../vectors/recycled.ts'
import { bytesOf } from '../vectors/vector.ts'

/** A worker has one task at a time, but the main thread may have several. */
const memory = new Recycled()

interface SliceOf<Plan, Slice> {
  path: string
  name: string
  plan: Plan
  slice: Slice
}

async function sliceToParquet({
  format,
  fields,
  path,
  name,
  plan,
  slice,
}: SliceOf<unknown, unknown> & { format: TypedFormatName | 'parquet'; fields: Field[] }): Promise<
  EncodedGroup[]
> {
  using file = new SeekableFile(path, name)
  const reader: Pick<TypedReader, 'decode'> =
    format === 'parquet' ? { decode: decodeParquet } : TYPED_FORMATS[format].reader!
  const groups: EncodedGroup[] = []
  for await (const batch of reader.decode(file, plan, slice))
    if (batch.rowCount > 0) groups.push(encodeBatch(fields, batch, name))
  return groups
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
  room: Uint8Array
}): Promise<{ bytes: Uint8Array; facts: unknown }> {
  using file = new SeekableFile(path, name)
  const [batch] = decodeParquet(file, plan, slice, isMainThread ? undefined : memory.start())
  const { parts, facts } = await TYPED_FORMATS[format].writer!.encode(
    batch,
    writerPlan,
    firstRow,
    bytesOf(room),
  )
  return { bytes: joined(parts, room), facts }
}

/** The typed formats have threads of their own, so that reading text does not wait for their code to load. */
export const typedTasks = { sliceToParquet, sliceFromParquet, rowsToParquet }
