import { MAX_BLOCK_BYTES, packBlock, unpackBlock } from '../../bytes/blocks.ts'
import { unpackStream } from '../../bytes/unpack-stream.ts'
import { decodeBzip2Block } from '../../bytes/bzip2/block.ts'
import { CRC_BITS, MAGIC_BITS, PADDING, STREAM_HEADER_BYTES } from '../../bytes/bzip2/format.ts'
import { SLICE_BYTES } from '../../bytes/bzip2/runs.ts'
import { BLOCK_HEADER_BYTES, blockBytes, frameHeaderBytes, isLastBlock } from '../../bytes/codecs/zstd.ts'
import { CUT_SHORT } from '../../bytes/faults.ts'
import { bytesOf } from '../../vectors/vector.ts'

const PACKAGE = 'org.apache.hadoop.io.compress.'
const CLASSES = {
  zlib: 'DefaultCodec',
  gzip: 'GzipCodec',
  bzip2: 'BZip2Codec',
  snappy: 'SnappyCodec',
  lz4: 'Lz4Codec',
  zstd: 'ZStandardCodec',
}
export type HadoopCodec = keyof typeof CLASSES
export type WrittenCodec = Exclude<HadoopCodec, 'bzip2'>

/** Hadoop unpacks a chunk of snappy or lz4 into a buffer of 256 KB, or 64 KB before version 2. */
const CHUNK_BYTES = 48 << 10
const SMALL_STREAM_BYTES = 32 << 10

export const codecClass = (codec: HadoopCodec): string => PACKAGE + CLASSES[codec]

export function codecOfClass(name: string): HadoopCodec | undefined {
  if (name === `${PACKAGE}DeflateCodec`) return 'zlib'
  return (Object.keys(CLASSES) as HadoopCodec[]).find((codec) => codecClass(codec) === name)
}

const joined = (parts: Uint8Array[]): Buffer =>
  parts.length === 1 ? bytesOf(parts[0]) : Buffer.concat(parts)

/** Each run states its unpacked length, and has as many chunks, each with its packed length, as that takes. */
function unpackChunks(codec: 'snappy' | 'lz4', bytes: Buffer): Buffer {
  const parts: Uint8Array[] = []
  let at = 0
  const nextLength = (): number => {
    if (at + 4 > bytes.length) throw new Error(CUT_SHORT)
    return bytes.readUInt32BE((at += 4) - 4)
  }
  for (let total = 0; at < bytes.length;) {
    let left = nextLength()
    if ((total += left) > MAX_BLOCK_BYTES) throw new Error('a length is impossible')
    while (left > 0) {
      const length = nextLength()
      if (at + length > bytes.length) throw new Error(CUT_SHORT)
      const part = unpackBlock(codec, bytes.subarray(at, (at += length)), left)
      left -= part.length
      parts.push(part)
    }
  }
  return joined(parts)
}

/** Node would stop after the first frame, and Electron would not notice one that is cut short. */
function unpackFrames(bytes: Buffer): Buffer {
  const parts: Uint8Array[] = []
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    const descriptor = bytes[start + 4]
    end += frameHeaderBytes(descriptor)
    for (let header = 0; !isLastBlock(header); end += blockBytes(header, descriptor)) {
      if (end + BLOCK_HEADER_BYTES > bytes.length) throw new Error(CUT_SHORT)
      header = bytes.readUIntLE(end, BLOCK_HEADER_BYTES)
    }
    if (end > bytes.length) throw new Error(CUT_SHORT)
    parts.push(unpackBlock('zstd', bytes.subarray(start, end)))
  }
  return joined(parts)
}

let bzip2Output: Uint8Array | undefined

/** Null unless the stream is one sound block. Setting up the threaded decoder for each record takes far longer. */
function unpackOneBlock(bytes: Buffer): Buffer | null {
  const input = Buffer.concat([bytes], bytes.length + PADDING)
  const output = (bzip2Output ??= new Uint8Array(SLICE_BYTES))
  const block = decodeBzip2Block({ input, bit: 8 * STREAM_HEADER_BYTES, output })
  if ('fault' in block || !block.expanded) return null
  const isLast = Math.ceil((block.endBit + MAGIC_BITS + CRC_BITS) / 8) === bytes.length
  return isLast ? Buffer.from(output.subarray(0, block.length)) : null
}

/** `name` is for messages. */
export function unpack(codec: HadoopCodec, bytes: Buffer, name: string): Buffer | Promise<Buffer> {
  if (bytes.length === 0) return bytes
  if (codec === 'snappy' || codec === 'lz4') return unpackChunks(codec, bytes)
  if (codec === 'zstd') return unpackFrames(bytes)
  if (codec === 'bzip2')
    return (bytes.length < SMALL_STREAM_BYTES && unpackOneBlock(bytes)) || unpackStream(codec, bytes, name)
  return bytesOf(unpackBlock(codec, bytes))
}

export function pack(codec: WrittenCodec, bytes: Uint8Array): Uint8Array {
  if (codec !== 'snappy' && codec !== 'lz4') return packBlock(codec, bytes)
  const parts: Uint8Array[] = []
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    const chunk = bytes.subarray(at, at + CHUNK_BYTES)
    const packed = packBlock(codec, chunk)
    parts.push(bytesOf(Uint32Array.of(chunk.length, packed.length)).swap32(), packed)
  }
  return Buffer.concat(parts)
}
