// Electron 41's zstd decoder stops without an error when one write holds the end of a frame and more, and accepts
// input that is cut short. So the frames are walked here (RFC 8878, section 3.1) and written one at a time.
import { constants, createZstdDecompress } from 'node:zlib'
import { CUT_SHORT, unsupported, windowTooLarge } from '../faults.ts'
import type { ByteStream } from '../stream.ts'
import { type Codec, MAX_WINDOW_BYTES } from './codec.ts'
import { ENGINE_OPTIONS, INPUT_BYTES, runEngine } from './zlib.ts'

export const FRAME_MAGIC = 0xfd2fb528
const SKIPPABLE_MAGIC = 0x184d2a50
const SINGLE_SEGMENT = 0x20
const RLE_BLOCK = 1
const MAX_BLOCK_BYTES = 128 << 10
const CHECKSUM_BYTES = 4
/** The largest window that `zstd --long` writes. Memory is only touched as output fills it. */
const MAX_WINDOW_LOG = 31

/** `MAX_WINDOW_BYTES` as a frame states it: 2^(10 + 20), plus seven eighths of that. */
const NARROWED_WINDOW = (20 << 3) | 7

export const isSkippable = (magic: number): boolean => (magic & ~15) === SKIPPABLE_MAGIC

export function startsZstd(head: Buffer): boolean {
  return head.length >= 4 && (head.readUInt32LE() === FRAME_MAGIC || isSkippable(head.readUInt32LE()))
}

function contentSizeBytes(descriptor: number): number {
  return [descriptor & SINGLE_SEGMENT ? 1 : 0, 2, 4, 8][descriptor >> 6]
}

export function frameHeaderBytes(descriptor: number): number {
  const windowBytes = descriptor & SINGLE_SEGMENT ? 0 : 1
  return 5 + windowBytes + [0, 1, 2, 4][descriptor & 3] + contentSizeBytes(descriptor)
}

/** The unpacked size that ends a frame's header. Null if the writer did not know it, as with a pipe. */
export function contentSize(header: Buffer): number | null {
  const width = contentSizeBytes(header[4])
  if (width === 0) return null
  if (width === 8) return Number(header.readBigUInt64LE(header.length - width))
  return header.readUIntLE(header.length - width, width) + (width === 2 ? 256 : 0)
}

export const BLOCK_HEADER_BYTES = 3
export const isLastBlock = (header: number): boolean => (header & 1) === 1

/** With its header, and with the frame's checksum if that follows it. */
export function blockBytes(header: number, descriptor: number): number {
  const content = ((header >> 1) & 3) === RLE_BLOCK ? 1 : header >> 3
  return BLOCK_HEADER_BYTES + content + (isLastBlock(header) && descriptor & 4 ? CHECKSUM_BYTES : 0)
}

/**
 * Gives how many bytes the frame may produce. Electron cannot allocate the 2 GB window of `zstd --long=31`, so
 * there the header is changed to a narrower one, which decodes alike for as long as the output fits in it.
 */
function fitWindow(header: Buffer): number {
  if (!process.versions.electron) return Infinity
  // The window of a single segment is the size of its content.
  if (header[4] & SINGLE_SEGMENT) return contentSize(header)! > MAX_WINDOW_BYTES ? 0 : Infinity
  if (header[5] <= NARROWED_WINDOW) return Infinity
  header[5] = NARROWED_WINDOW
  return MAX_WINDOW_BYTES
}

/** The input in chunks that never cross the end of a frame, without the skippable frames. */
async function* frameChunks(input: ByteStream, name: string): AsyncGenerator<Buffer> {
  let buffer = Buffer.alloc(0)
  /** How much of the buffer is known to belong to the current frame. */
  let walked = 0

  async function has(count: number): Promise<boolean> {
    if (walked + count <= buffer.length) return true
    const larger = Buffer.allocUnsafe(Math.max(walked + count, buffer.length + INPUT_BYTES))
    const kept = buffer.copy(larger)
    buffer = larger.subarray(0, kept + (await input.read(larger.subarray(kept))))
    return walked + count <= buffer.length
  }
  async function need(count: number): Promise<void> {
    if (!(await has(count))) throw new Error(CUT_SHORT)
  }
  function cut(): Buffer {
    const chunk = buffer.subarray(0, walked)
    buffer = buffer.subarray(walked)
    walked = 0
    return chunk
  }

  while (await has(1)) {
    await need(8)
    if (isSkippable(buffer.readUInt32LE())) {
      for (let left = 8 + buffer.readUInt32LE(4); left > 0; left -= cut().length) {
        await need(1)
        walked = Math.min(left, buffer.length)
      }
      continue
    }
    if (buffer.readUInt32LE() !== FRAME_MAGIC) throw new Error('other data follows a frame')
    const descriptor = buffer[4]
    await need(frameHeaderBytes(descriptor))
    walked = frameHeaderBytes(descriptor)
    let room = fitWindow(buffer.subarray(0, walked))
    for (let last = false; !last;) {
      room -= MAX_BLOCK_BYTES
      if (room < 0) throw windowTooLarge(name, MAX_WINDOW_BYTES)
      await need(BLOCK_HEADER_BYTES)
      const header = buffer.readUIntLE(walked, BLOCK_HEADER_BYTES)
      last = isLastBlock(header)
      const size = blockBytes(header, descriptor)
      if (walked + size > buffer.length && walked > 0) yield cut()
      await need(size)
      walked += size
    }
    yield cut()
  }
}

export const zstd: Codec = {
  name: 'zstd',
  async *decode(input, decoding) {
    const params = { [constants.ZSTD_d_windowLogMax]: MAX_WINDOW_LOG }
    try {
      yield* runEngine(
        createZstdDecompress({ ...ENGINE_OPTIONS, params }),
        frameChunks(input, decoding.name),
        decoding,
      )
    } catch (error) {
      const needsDictionary = (error as { code?: string }).code === 'ZSTD_error_dictionary_wrong'
      throw needsDictionary ? unsupported(decoding.name, 'a separate zstd dictionary') : error
    }
  },
}
