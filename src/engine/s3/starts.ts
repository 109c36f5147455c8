import type { UnpackedSize } from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import { decoded } from '../bytes/codecs/codec.ts'
import { outerLayerOf } from '../bytes/open.ts'
import { openStart } from '../bytes/outermost.ts'
import { peek, take } from '../bytes/reading.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { readFooter } from '../formats/parquet/footer.ts'
import { typedFormatOf } from '../formats/recognise.ts'
import { inlinePool } from '../threads/pool.ts'
import type { Connection } from './client.ts'
import type { ObjectVersion } from './copies.ts'
import { fetchRange } from './fetch.ts'
import { openObject, readRange } from './ranges.ts'

const HEAD_BYTES = 512
const MAX_FETCHED_BYTES = 64 << 20
const MAX_PARQUET_BYTES = 256 << 20
/** DuckDB reads one vector of rows, however few are asked for. */
const PARQUET_ROWS = 2048
const MEASURED_BYTES = 2 << 20

/** With its codec taken off, if it has one. `holdsLayer` tells of an archive, or of a further codec. */
async function unpacked(
  connection: Connection,
  object: ObjectVersion,
  signal?: AbortSignal,
): Promise<{ head: Buffer; stream: OpenSource; holdsLayer: boolean }> {
  let [head, stream] = await peek(openObject(connection, object, signal), HEAD_BYTES)
  const layer = outerLayerOf(head)
  if (layer && 'decode' in layer)
    [head, stream] = await peek(decoded(stream, layer, object.url, inlinePool), HEAD_BYTES)
  return { head, stream, holdsLayer: outerLayerOf(head) !== undefined }
}

function requireAtMost(limit: number, bytes: number): void {
  if (bytes <= limit) return
  throw new SluiceError('limit', `A look at it would fetch over ${limit >> 20} MB.`, {
    advice: 'Open the category to see its columns.',
  })
}

/** Makes a file with the footer and the first row groups in their places, and a hole between them. */
async function fetchParquetStart(connection: Connection, object: ObjectVersion, path: string): Promise<void> {
  const { bytes, url } = object
  const footerBytes = Buffer.from(await readRange(connection, object, bytes - 8, 4)).readUInt32LE()
  requireAtMost(MAX_FETCHED_BYTES, footerBytes)
  await fetchRange(connection, object, [Math.max(0, bytes - 8 - footerBytes), bytes], path)
  await fetchRange(connection, object, [0, 4], path)
  using file = new SeekableFile(path, url)
  let [rows, end] = [0, 0]
  for (const group of readFooter(file).row_groups) {
    for (const { meta_data: chunk } of group.columns)
      end = Math.max(end, Number(chunk!.data_page_offset + chunk!.total_compressed_size))
    if ((rows += Number(group.num_rows)) >= PARQUET_ROWS) break
  }
  requireAtMost(MAX_PARQUET_BYTES, end)
  await fetchRange(connection, object, [0, Math.min(end, bytes)], path)
}

/** For a probe. Text is streamed. What must be read by position is put in a file at `path` first. */
export async function openObjectStart(
  connection: Connection,
  object: ObjectVersion,
  path: string,
): Promise<OpenSource> {
  const { head, stream, holdsLayer } = await unpacked(connection, object)
  const format = typedFormatOf(head)
  if (!holdsLayer && (!format || stream.compression.length > 0)) return stream
  await stream.close()
  if (format === 'parquet' && !holdsLayer && object.bytes > MEASURED_BYTES)
    await fetchParquetStart(connection, object, path)
  else {
    requireAtMost(MAX_FETCHED_BYTES, object.bytes)
    await fetchRange(connection, object, [0, object.bytes], path)
  }
  return openStart({ path }, inlinePool)
}

/** Judges by the start. An archive counts as what it takes in the bucket. */
export async function measureObject(
  connection: Connection,
  object: ObjectVersion,
  signal?: AbortSignal,
): Promise<UnpackedSize> {
  const { stream, holdsLayer } = await unpacked(connection, object, signal)
  try {
    if (stream.compression.length === 0) return { bytes: object.bytes, isExact: !holdsLayer }
    const { length } = await take(stream, MEASURED_BYTES)
    if (length < MEASURED_BYTES) return { bytes: length, isExact: !holdsLayer }
    return { bytes: Math.round(length / (stream.fraction() || 1)), isExact: false }
  } finally {
    await stream.close()
  }
}
