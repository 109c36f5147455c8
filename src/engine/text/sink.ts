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
    if (count > 256) return this.append(new Uint8Array(from.buffer, from.byteOffset + start, count))
    this.reserve(count)
    const { view, length } = this
    // Sixteen bytes a turn, so that texts of many lengths take the same branches.
    for (let at = start | 0, to = length | 0; at < end; at = (at + 16) | 0, to = (to + 16) | 0) {
      view.setInt32(to, from.getInt32(at, true), true)
      view.setInt32((to + 4) | 0, from.getInt32((at + 4) | 0, true), true)
      view.setInt32((to + 8) | 0, from.getInt32((at + 8) | 0, true), true)
      view.setInt32((to + 12) | 0, from.getInt32((at + 12) | 0, true), true)
    }
    this.length = length + count
  }

  /** Valid until the next write. */
  written(): Buffer {
    return this.bytes.subarray(0, this.length)
  }
}
