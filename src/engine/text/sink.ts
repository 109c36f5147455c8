import { copyInto } from '../bytes/reading.ts'
import { PADDING } from './search.ts'

/** A growing buffer that hot loops write into directly, after `reserve`. */
export class Sink {
  bytes: Buffer
  view: DataView
  length = 0

  constructor(bytes: Buffer = Buffer.allocUnsafeSlow(1 << 16)) {
    this.bytes = bytes
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  }

  /** Makes room for `count` more bytes, and padding. May replace `bytes` and `view`. */
  reserve(count: number): void {
    const needed = this.length + count + PADDING
    if (needed > this.bytes.length) this.grow(needed)
  }

  private grow(needed: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(needed, this.bytes.length * 2))
    this.bytes.copy(larger, 0, 0, this.length)
    this.bytes = larger
    this.view = new DataView(larger.buffer)
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length)
    copyInto(this.bytes, this.length, bytes)
    this.length += bytes.length
  }

  /** Copies a range of padded bytes. Short ones go by words, which is cheaper than a native call. */
  copy(from: DataView, start: number, end: number): void {
    const count = end - start
    if (count > 96) return this.append(new Uint8Array(from.buffer, from.byteOffset + start, count))
    this.reserve(count)
    const { view, length } = this
    for (let at = 0; at < count; at += 4) view.setInt32(length + at, from.getInt32(start + at, true), true)
    this.length = length + count
  }

  /** Valid until the next write. */
  written(): Buffer {
    return this.bytes.subarray(0, this.length)
  }
}
