import { createRequire } from 'node:module'
import * as zlib from 'node:zlib'
import { SluiceError } from '../../contract/errors.ts'
import { type Allocate, allocateFresh, Recycled } from '../vectors/recycled.ts'
import { isOneFrame, packFrame, unpackFrame } from './zstd-blocks.ts'
import { bytesOf } from '../vectors/vector.ts'

// Whole blocks, as the typed formats hold them. A plain `Error` means damage, to which the caller adds the place.

/** `deflate` has no header, `zlib` has its own, and `snappy` and `lz4` are bare blocks. */
export type BlockCodec =
  'none' | 'deflate' | 'zlib' | 'gzip' | 'brotli' | 'zstd' | 'snappy' | 'lz4' | 'lz4-frame'

/** Electron ends the process when a library asks for 2 GB in one piece. */
export const MAX_BLOCK_BYTES = 1 << 30

const load = createRequire(import.meta.url)
const loaded: { snappy?: typeof import('snappy'); lz4?: typeof import('lz4-napi') } = {}
const snappy = (): typeof import('snappy') => (loaded.snappy ??= load('snappy'))
const lz4 = (): typeof import('lz4-napi') => (loaded.lz4 ??= load('lz4-napi'))

const tooLong = (): Error => new Error('a block is longer than it may be')

export function tooLarge(): SluiceError {
  return new SluiceError('limit', `A block unpacks to more than the limit of ${MAX_BLOCK_BYTES >> 20} MB.`)
}

/** The most bytes that one packed byte can stand for. zstd's runs give 128 KB for 4 bytes. */
const TIGHTEST: Record<BlockCodec | 'lzo', number> = {
  none: 1,
  snappy: 22,
  lz4: 255,
  'lz4-frame': 255,
  lzo: 255,
  deflate: 1032,
  zlib: 1032,
  gzip: 1032,
  zstd: 1 << 15,
  brotli: 1 << 24,
}

/** Bounds what a length field can make us allocate. */
export function mostUnpacked(codec: keyof typeof TIGHTEST, packedBytes: number): number {
  return packedBytes * TIGHTEST[codec]
}

const packed = new Recycled(1 << 20)

/** With room for the worst case, zlib's engines pack in one pass. */
const mostPacked = ({ length }: Uint8Array): number => length + (length >> 7) + 1024

function packZstd(bytes: Uint8Array, allocate?: Allocate): Uint8Array {
  const out = (allocate ?? packed.anew)(mostPacked(bytes))
  const frame = out.subarray(0, packFrame(bytes, out))
  return allocate ? frame : Buffer.from(frame)
}

function unpackZstd(bytes: Uint8Array, most: number, allocate: Allocate): Uint8Array {
  const out = allocate(most + 1)
  const length = unpackFrame(bytes, out)
  if (length > most) throw tooLong()
  return out.subarray(0, length)
}

/** Levels favour speed. With no `allocate`, the result has memory of its own. */
export function packBlock(codec: BlockCodec, bytes: Uint8Array, allocate?: Allocate): Uint8Array {
  const options = { chunkSize: mostPacked(bytes), level: 1 }
  switch (codec) {
    case 'none':
      return bytes
    case 'deflate':
      return zlib.deflateRawSync(bytes, options)
    case 'zlib':
      return zlib.deflateSync(bytes, options)
    case 'gzip':
      return zlib.gzipSync(bytes, options)
    case 'brotli':
      return zlib.brotliCompressSync(bytes, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } })
    case 'zstd':
      return packZstd(bytes, allocate)
    case 'snappy':
      return snappy().compressSync(bytes)
    case 'lz4':
      // The library puts the length in front.
      return lz4().compressSync(bytesOf(bytes)).subarray(4)
    case 'lz4-frame':
      return lz4().compressFrameSync(bytesOf(bytes))
  }
}

function snappyLength(bytes: Uint8Array): number {
  let length = 0
  for (let at = 0; at < 5; at++) {
    length += (bytes[at] & 0x7f) * 2 ** (7 * at)
    if (!(bytes[at] & 0x80)) break
  }
  return length
}

/**
 * `size` is the most that the block may hold, where the format says. Electron's zstd gives a block that is cut short
 * with no error, so for that codec the caller checks the length, or uses `unpackStream`.
 */
export function unpackBlock(
  codec: BlockCodec,
  bytes: Uint8Array,
  size?: number,
  allocate = allocateFresh,
): Uint8Array {
  const possible = mostUnpacked(codec, bytes.length)
  if (Math.min(size ?? 0, possible) > MAX_BLOCK_BYTES) throw tooLarge()
  const most = Math.min(size ?? MAX_BLOCK_BYTES, possible)
  const options = {
    chunkSize: Math.max(64, Math.min((size ?? bytes.length * 5) + 1, most + 1, 1 << 26)),
    maxOutputLength: Math.max(1, most),
  }
  switch (codec) {
    case 'none':
      return bytes
    case 'deflate':
      return zlib.inflateRawSync(bytes, options)
    case 'zlib':
      return zlib.inflateSync(bytes, options)
    case 'gzip':
      return zlib.gunzipSync(bytes, options)
    case 'brotli':
      return zlib.brotliDecompressSync(bytes, options)
    case 'zstd':
      return size !== undefined && size >= 0 && isOneFrame(bytesOf(bytes))
        ? unpackZstd(bytes, most, allocate)
        : zlib.zstdDecompressSync(bytes, options)
    case 'snappy':
      if (snappyLength(bytes) > most) throw tooLong()
      return snappy().uncompressSync(bytes, { asBuffer: true }) as Buffer
    case 'lz4':
      return lz4().uncompressSync(Buffer.concat([new Uint8Array(Uint32Array.of(most).buffer), bytes]))
    case 'lz4-frame':
      return lz4().decompressFrameSync(bytesOf(bytes))
  }
}
