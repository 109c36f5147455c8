import { packBlock } from '../../bytes/blocks.ts'
import type { Sink } from '../../text/sink.ts'
import { Recycled } from '../../vectors/recycled.ts'
import { CHUNK_HEADER_BYTES } from './input.ts'

export const WRITTEN_CODECS = ['zstd', 'zlib', 'snappy', 'none'] as const
export type WrittenCodec = (typeof WRITTEN_CODECS)[number]

export const CHUNK_BYTES = 1 << 18
/** Packing fewer bytes than this saves too little for the call. */
const MIN_PACKED_BYTES = 64

const memory = new Recycled(CHUNK_BYTES)

/** Adds a stream to the sink. Gives a function from a place in `bytes` to its position in the row index. */
export function appendStream(
  sink: Sink,
  codec: WrittenCodec,
  bytes: Uint8Array,
): (offset: number) => number[] {
  if (codec === 'none') {
    sink.append(bytes)
    return (offset) => [offset]
  }
  const start = sink.length
  const chunkStarts = [0]
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    const plain = bytes.subarray(at, at + CHUNK_BYTES)
    const packed =
      plain.length < MIN_PACKED_BYTES
        ? plain
        : packBlock(codec === 'zlib' ? 'deflate' : codec, plain, memory.anew)
    const chunk = packed.length < plain.length ? packed : plain
    sink.reserve(CHUNK_HEADER_BYTES)
    sink.length = sink.bytes.writeUIntLE(
      2 * chunk.length + Number(chunk === plain),
      sink.length,
      CHUNK_HEADER_BYTES,
    )
    sink.append(chunk)
    chunkStarts.push(sink.length - start)
  }
  return (offset) => [chunkStarts[Math.floor(offset / CHUNK_BYTES)], offset % CHUNK_BYTES]
}
