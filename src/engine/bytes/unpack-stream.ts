import { MAX_BLOCK_BYTES, tooLarge } from './blocks.ts'
import { bytesOf } from '../vectors/vector.ts'
import { bzip2 } from './bzip2/codec.ts'
import { type Codec, decoded } from './codecs/codec.ts'
import { xz } from './codecs/lzma.ts'
import { zstd } from './codecs/zstd.ts'
import { inlineUnpackers } from './unpackers.ts'
import { inMemory, readRest } from './whole.ts'

const STREAM_CODECS: Record<string, Codec> = { bzip2, xz, zstd }

/** Checks that the block is whole, at the cost of some trips to Node's thread pool. `name` is for messages. */
export async function unpackStream(
  codec: 'bzip2' | 'xz' | 'zstd',
  bytes: Uint8Array,
  name: string,
): Promise<Buffer> {
  const stream = decoded(inMemory(bytesOf(bytes), []), STREAM_CODECS[codec], name, inlineUnpackers)
  const unpacked = await readRest(stream, MAX_BLOCK_BYTES).finally(() => stream.close())
  if (!unpacked) throw tooLarge()
  return unpacked
}
