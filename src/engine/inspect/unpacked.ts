import { createWriteStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { SluiceError } from '../../contract/errors.ts'
import { MAX_UNPACKED_BYTES } from '../../contract/inspect.ts'
import type { Source } from '../../contract/recipe.ts'
import { openSource } from '../bytes/open.ts'
import { chunksOf, peek } from '../bytes/reading.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { SIGNATURE_BYTES, typedFormatOf, type TypedSourceFormat } from '../formats/recognise.ts'
import { sourceName } from '../ingest/table.ts'
import { byteSize } from '../text/words.ts'
import { inlinePool } from '../threads/pool.ts'

export interface Unpacked {
  file: SeekableFile
  format: TypedSourceFormat
  packing: string[]
}

async function* startOf(stream: OpenSource, name: string, wanted: number): AsyncGenerator<Buffer> {
  let length = 0
  for await (const chunk of chunksOf(stream, 1 << 20)) {
    length += chunk.length
    if (Math.min(wanted, Math.max(length, stream.size ?? 0)) > MAX_UNPACKED_BYTES) {
      throw new SluiceError(
        'limit',
        `${name} is packed, and holds more than the ${byteSize(MAX_UNPACKED_BYTES)} that Sluice unpacks to inspect a file.`,
        { advice: 'Unpack it with another program and open the result.' },
      )
    }
    yield chunk
    if (length >= wanted) return
  }
}

/** Lends a file that declares its types. Of a packed one, the first `wanted` bytes are copied into `folder` meanwhile. */
export async function withUnpacked<Result>(
  source: Source,
  folder: string,
  work: (unpacked: Unpacked) => Promise<Result> | Result,
  wanted = Infinity,
): Promise<Result> {
  const [name, copy] = [sourceName(source), join(folder, crypto.randomUUID())]
  const raw = await openSource(source, inlinePool)
  try {
    const [start, stream] = await peek(raw, SIGNATURE_BYTES)
    const [format, packing] = [typedFormatOf(start), stream.compression]
    if (!format) {
      throw new SluiceError('unsupported', `${name} is not Parquet, ORC, Avro, SequenceFile or Arrow.`, {
        advice: 'Only those formats describe how they are built.',
      })
    }
    if (packing.length > 0) await pipeline(startOf(stream, name, wanted), createWriteStream(copy))
    using file = new SeekableFile(packing.length > 0 ? copy : source.path, name)
    return await work({ file, format, packing })
  } finally {
    await raw.close()
    await rm(copy, { force: true })
  }
}
