import { open } from 'node:fs/promises'
import { crc32 } from 'node:zlib'
import type { UnpackedSize } from '../../../contract/catalog.ts'
import { XZ_SIGNATURE } from '../codecs/lzma.ts'
import {
  BLOCK_HEADER_BYTES,
  blockBytes,
  contentSize,
  FRAME_MAGIC,
  frameHeaderBytes,
  isLastBlock,
  isSkippable,
} from '../codecs/zstd.ts'
import { hasSignature, isZeros } from '../reading.ts'

const WINDOW_BYTES = 1 << 18
/** Of an xz stream's header, and of its footer. */
const XZ_END_BYTES = 12
const MAX_XZ_INDEX_BYTES = 16 << 20

/** Gives null past either end of the file, and once the allowance for reading is used up. */
type ReadAt = (position: number, count: number) => Promise<Buffer | null>

/** The sums of an xz index's two columns (The .xz File Format, section 4). */
function sumXzIndex(index: Buffer): { packed: number; unpacked: number } | null {
  const end = index.length - 4
  if (index[0] !== 0 || crc32(index.subarray(0, end)) !== index.readUInt32LE(end)) return null
  let at = 1
  const next = (): number => {
    let value = 0
    for (let scale = 1; at < end; scale *= 128) {
      value += (index[at] & 127) * scale
      if (index[at++] < 128) return value
    }
    return NaN
  }
  const sums = { packed: 0, unpacked: 0 }
  for (let left = next(); left > 0 && !Number.isNaN(sums.unpacked); left--) {
    sums.packed += Math.ceil(next() / 4) * 4
    sums.unpacked += next()
  }
  return Number.isSafeInteger(sums.packed + sums.unpacked) ? sums : null
}

/** Each stream ends in an index, which also tells where the stream starts. */
async function xzSize(read: ReadAt, packedBytes: number): Promise<UnpackedSize | null> {
  let bytes = 0
  for (let end = packedBytes; end > 0;) {
    const footer = await read(end - XZ_END_BYTES, XZ_END_BYTES)
    if (footer && isZeros(footer.subarray(-4))) {
      end -= 4
      continue
    }
    if (!footer || !hasSignature(footer, 'YZ', 10)) return null
    const indexBytes = (footer.readUInt32LE(4) + 1) * 4
    const index =
      indexBytes <= MAX_XZ_INDEX_BYTES && (await read(end - XZ_END_BYTES - indexBytes, indexBytes))
    const sums = index && sumXzIndex(index)
    if (!sums) return null
    end -= 2 * XZ_END_BYTES + indexBytes + sums.packed
    const header = await read(end, XZ_END_BYTES)
    if (!header || !hasSignature(header, XZ_SIGNATURE)) return null
    bytes += sums.unpacked
  }
  return { bytes, isExact: true }
}

/** A frame may state its size, but only its blocks lead to the next. If they are not all followed, it is a hint. */
async function zstdSize(read: ReadAt, packedBytes: number): Promise<UnpackedSize | null> {
  let [at, bytes] = [0, 0]
  while (at < packedBytes) {
    const start = await read(at, 8)
    if (!start) break
    if (isSkippable(start.readUInt32LE())) {
      at += 8 + start.readUInt32LE(4)
      continue
    }
    const descriptor = start[4]
    const header = start.readUInt32LE() === FRAME_MAGIC && (await read(at, frameHeaderBytes(descriptor)))
    const size = header ? contentSize(header) : null
    if (size === null) return null
    bytes += size
    at += frameHeaderBytes(descriptor)
    for (let isLast = false; !isLast;) {
      const block = (await read(at, BLOCK_HEADER_BYTES))?.readUIntLE(0, BLOCK_HEADER_BYTES)
      if (block === undefined) return { bytes, isExact: false }
      isLast = isLastBlock(block)
      at += blockBytes(block, descriptor)
    }
  }
  return { bytes, isExact: at === packedBytes }
}

/** Only a hint: it wraps at 4 GB, and covers only the last of any number of members. */
async function gzipSize(read: ReadAt, packedBytes: number): Promise<UnpackedSize | null> {
  const field = await read(packedBytes - 4, 4)
  return field && { bytes: field.readUInt32LE(), isExact: false }
}

const READERS: Partial<Record<string, typeof xzSize>> = { xz: xzSize, zstd: zstdSize, gzip: gzipSize }

/** The unpacked size that a compressed file states, found by reading about `allowance` bytes at most. */
export async function storedSize(
  path: string,
  codec: string,
  packedBytes: number,
  allowance: number,
  signal?: AbortSignal,
): Promise<UnpackedSize | null> {
  if (!READERS[codec]) return null
  await using handle = await open(path)
  let window = Buffer.alloc(0)
  let [windowStart, used] = [0, 0]
  const read: ReadAt = async (position, count) => {
    if (position < 0 || position + count > packedBytes) return null
    if (position < windowStart || position + count > windowStart + window.length) {
      signal?.throwIfAborted()
      if (used > allowance) return null
      // xz is walked backwards.
      const start = codec === 'xz' ? Math.max(0, position - WINDOW_BYTES) : position
      const buffer = Buffer.allocUnsafe(Math.min(packedBytes - start, count + WINDOW_BYTES))
      const { bytesRead } = await handle.read(buffer, 0, buffer.length, start)
      if (bytesRead < buffer.length) return null
      ;[window, windowStart, used] = [buffer, start, used + bytesRead]
    }
    return window.subarray(position - windowStart, position - windowStart + count)
  }
  return await READERS[codec](read, packedBytes)
}
