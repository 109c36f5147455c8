import { mostUnpacked, unpackBlock } from '../../bytes/blocks.ts'
import { CUT_SHORT } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { unpackLzo } from './lzo.ts'
import type { Codec } from './messages.ts'

export interface Packing {
  codec: Codec
  /** The most that a chunk unpacks to. */
  chunkBytes: number
}

export const CHUNK_HEADER_BYTES = 3
const PLAIN_PIECE_BYTES = 1 << 18
/** Lets a loop read whole words at the end of the data. */
const PADDING = 8
const NO_BYTES = new Uint8Array(0)
const NO_VIEW = new DataView(NO_BYTES.buffer)
const MAX_METADATA_BYTES = 1 << 28

const blockCodecOf = <Name extends Codec>(codec: Name): Name | 'deflate' =>
  codec === 'zlib' ? 'deflate' : codec

/**
 * A stream, unpacked a chunk at a time. It holds all the state of its decoder and never overwrites a buffer, so a
 * shallow copy is a place to go back to.
 */
export class Input {
  bytes: Uint8Array = NO_BYTES
  view: DataView = NO_VIEW
  at = 0
  end = 0
  /** How many values from `at` on are already taken. A run that is taken in part is decoded again. */
  taken = 0
  /** For booleans: the same for the bits of the next byte. */
  takenBits = 0
  private readonly file: SeekableFile
  private readonly packing: Packing
  private next: number
  private readonly stop: number

  constructor(file: SeekableFile, packing: Packing, start: number, length: number) {
    this.file = file
    this.packing = packing
    this.next = start
    this.stop = start + length
  }

  get hasMore(): boolean {
    this.fill(1)
    return this.at < this.end
  }

  /** Gives a function that comes back to this place. */
  mark(): () => void {
    const state = { ...this }
    return () => void Object.assign(this, state)
  }

  /** Moves from the start to a position of the row index. */
  seek(position: number[]): void {
    const [offset, ...rest] = position
    this.next += offset
    const within = this.packing.codec === 'none' ? 0 : rest.shift()!
    this.taken = rest[0] ?? 0
    this.takenBits = rest[1] ?? 0
    this.fill(Math.min(within, this.packing.chunkBytes))
    if (this.next > this.stop || within > this.end || this.takenBits > 8)
      throw new Error('its index points outside its data')
    this.at = within
  }

  /** Makes `count` bytes ready from `at` on, or all that are left. */
  fill(count: number): void {
    if (this.end - this.at < count && this.next < this.stop) this.refill(count)
  }

  /** Refuses a claim that the rest of the stream cannot meet, before memory is taken for it. */
  expect(count: number): void {
    const unread = mostUnpacked(blockCodecOf(this.packing.codec), this.stop - this.next)
    if (count > this.end - this.at + unread) throw new Error(CUT_SHORT)
  }

  /** Moves past `count` ready bytes, and gives where they start. */
  advance(count: number): number {
    const { at } = this
    if (at + count > this.end) throw new Error(CUT_SHORT)
    this.at = at + count
    return at
  }

  /** For streams of plain bytes. */
  copyTo(target: Uint8Array): void {
    for (let filled = 0; filled < target.length;) {
      if (this.at === this.end) {
        this.bytes = this.nextChunk()
        this.at = 0
        this.end = this.bytes.length
      }
      const count = Math.min(this.end - this.at, target.length - filled)
      target.set(this.bytes.subarray(this.at, (this.at += count)), filled)
      filled += count
    }
  }

  /** For metadata. */
  whole(): Uint8Array {
    this.fill(MAX_METADATA_BYTES)
    if (this.next < this.stop) throw new Error(`its metadata claims over ${MAX_METADATA_BYTES >> 20} MB`)
    return this.bytes.subarray(this.at, this.end)
  }

  private refill(count: number): void {
    const parts = [this.bytes.subarray(this.at, this.end)]
    let length = parts[0].length
    while (length < count && this.next < this.stop) length += parts[parts.push(this.nextChunk()) - 1].length
    const { buffer, byteOffset } = Buffer.concat(parts, length + PADDING)
    this.bytes = new Uint8Array(buffer, byteOffset, length + PADDING)
    this.view = new DataView(buffer, byteOffset, length + PADDING)
    this.at = 0
    this.end = length
  }

  private readStored(length: number): Buffer {
    if (this.next >= this.stop || this.next + length > this.stop) throw new Error(CUT_SHORT)
    return this.file.read((this.next += length) - length, length)
  }

  private nextChunk(): Uint8Array {
    const { codec, chunkBytes } = this.packing
    if (codec === 'none') return this.readStored(Math.min(PLAIN_PIECE_BYTES, this.stop - this.next))
    const header = this.readStored(CHUNK_HEADER_BYTES).readUIntLE(0, CHUNK_HEADER_BYTES)
    if (header >> 1 === 0) return NO_BYTES
    const stored = this.readStored(header >> 1)
    if (header & 1) return stored
    if (codec === 'lzo') return unpackLzo(stored, chunkBytes)
    return unpackBlock(blockCodecOf(codec), stored, chunkBytes)
  }
}
