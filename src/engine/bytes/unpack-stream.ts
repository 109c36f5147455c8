import { MAX_BLOCK_BYTES, tooLarge } from './blocks.ts'
import { bytesOf } from '../vectors/vector.ts'
import { bzip2 } from './bzip2/codec.ts'
import { decoded } from './codecs/codec.ts'
import { xz } from './codecs/lzma.ts'
import { deflatedBlock } from './codecs/zlib.ts'
import { zstd } from './codecs/zstd.ts'
import type { OpenSource } from './stream.ts'
import { inlineUnpackers } from './unpackers.ts'
import { inMemory, readRest } from './whole.ts'

const STREAM_CODECS = { bzip2, deflate: deflatedBlock, xz, zstd }
export type StreamCodec = keyof typeof STREAM_CODECS

/** For code that is on a worker thread already. The result owns `packed`. */
export function unpacking(codec: StreamCodec, packed: OpenSource, name: string): OpenSource {
  return decoded(packed, STREAM_CODECS[codec], name, inlineUnpackers)
}

/** Checks that the block is whole, at the cost of some trips to Node's thread pool. `name` is for messages. */
export async function unpackStream(codec: StreamCodec, bytes: Uint8Array, name: string): Promise<Buffer> {
  const stream = unpacking(codec, inMemory(bytesOf(bytes), []), name)
  const unpacked = await readRest(stream, MAX_BLOCK_BYTES).finally(() => stream.close())
  if (!unpacked) throw tooLarge()
  return unpacked
}
