import type { ByteStream } from '../bytes/stream.ts'
import { PADDING } from '../text/search.ts'

const MAX_FREE = 16

/** Part of a source's text, in shared memory that has padding after it. */
export interface Chunk {
  bytes: Buffer
  isLast: boolean
}

/** A buffer's first half holds text, and its second the row group made of it. Pages never touched cost nothing. */
function sizeWithRoom(length: number): number {
  return (length + PADDING) * 2
}

export function roomBeside({ buffer }: Buffer): Uint8Array {
  return new Uint8Array(buffer, buffer.byteLength / 2)
}

/** Shared memory is slow to be collected and to be touched for the first time, so it is used again. */
export class SharedBuffers {
  private readonly free: SharedArrayBuffer[] = []

  /** The smallest that fits: a worker's garbage collector counts each buffer it is sent as newly allocated. */
  take(length: number): Buffer {
    this.free.sort((a, b) => a.byteLength - b.byteLength)
    const index = this.free.findIndex((buffer) => buffer.byteLength >= sizeWithRoom(length))
    const buffer = index < 0 ? new SharedArrayBuffer(sizeWithRoom(length)) : this.free.splice(index, 1)[0]
    return Buffer.from(buffer, 0, length)
  }

  release(bytes: Buffer): void {
    // Those made for a carried-over record come in all sizes, and must not pile up.
    if (this.free.length < MAX_FREE) this.free.push(bytes.buffer as SharedArrayBuffer)
  }
}

/** Reads a stream as chunks that end where `cut` says. */
export class ChunkReader {
  private readonly stream: ByteStream
  private readonly buffers: SharedBuffers
  /** Where `reread` has got to. */
  private offset = 0
  private leftover = Buffer.alloc(0)
  private ended = false

  constructor(stream: ByteStream, buffers: SharedBuffers) {
    this.stream = stream
    this.buffers = buffers
  }

  /** Null after the last. */
  async next(size: number, cut: (bytes: Buffer) => number): Promise<Chunk | null> {
    if (this.ended) return null
    const { leftover } = this
    const buffer = this.buffers.take(Math.max(size, leftover.length * 2))
    buffer.set(leftover)
    const filled = leftover.length + (await this.stream.read(buffer.subarray(leftover.length)))
    this.ended = filled < buffer.length
    const length = this.ended ? filled : cut(buffer)
    this.leftover = Buffer.from(buffer.subarray(length, filled))
    return { bytes: buffer.subarray(0, length), isLast: this.ended }
  }

  /** Reads a known range again. It may start within the last one asked for, which the caller must not have released. */
  async reread(offset: number, length: number, previous: Buffer | null): Promise<Buffer> {
    const bytes = this.buffers.take(length)
    const overlap =
      offset < this.offset ? previous!.copy(bytes, 0, previous!.length - (this.offset - offset)) : 0
    await this.stream.skip(Math.max(0, offset - this.offset))
    await this.stream.read(bytes.subarray(overlap))
    this.offset = offset + length
    return bytes
  }
}
