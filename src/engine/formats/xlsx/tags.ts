import { LIMITS } from '../../../contract/limits.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { ByteStream } from '../../bytes/stream.ts'
import { overPadded, type Padded, PADDING } from '../../text/search.ts'

const [LESS, GREATER, SLASH, COLON, EQUALS, BANG, QUESTION, SPACE] = [60, 62, 47, 58, 61, 33, 63, 32]
const [DOUBLE_QUOTE, SINGLE_QUOTE] = [34, 39]
const [LETTER_R, LETTER_S, LETTER_T] = [114, 115, 116]
const WINDOW_BYTES = 1 << 20

/** A number for an element's name, without its prefix. */
export function tagNamed(name: string): number {
  return Buffer.from(name).reduce((hash, byte) => (Math.imul(hash, 131) + byte) | 0, 0)
}

/**
 * Walks the tags of a worksheet or of the shared strings, through a window of bytes, and makes no string. It knows
 * only the attributes that cells and rows need, and runs about ten times as fast as `sax`.
 */
export class Tags {
  window: Padded = overPadded(Buffer.alloc(PADDING).subarray(0, 0))
  /** Whether the window reaches the end of the part. */
  isLast = false
  /** The bytes of the part that lie before the window. */
  passed = 0
  /** Just after the current tag. */
  at = 0

  /** These describe the current tag. */
  start = 0
  name = 0
  isEnd = false
  isEmpty = false
  /** Where the values of `r`, `s` and `t` start, or 0. */
  reference = 0
  style = 0
  type = 0

  private readonly stream: ByteStream
  private room = Buffer.alloc(0)

  constructor(stream: ByteStream) {
    this.stream = stream
  }

  /** Moves the window on, so that it starts at `at`. It grows for an element that does not fit. */
  async slide(bytes: number = WINDOW_BYTES): Promise<void> {
    const kept = this.window.bytes.subarray(this.at)
    if (kept.length > LIMITS.recordBytes) {
      throw new SluiceError('limit', `A row or text is past the limit of ${LIMITS.recordBytes >> 20} MB.`)
    }
    const size = Math.max(bytes, 2 * kept.length)
    if (this.room.length < size + PADDING) this.room = Buffer.allocUnsafeSlow(size + PADDING)
    kept.copy(this.room)
    const length = kept.length + (await this.stream.read(this.room.subarray(kept.length, size)))
    this.window = overPadded(this.room.subarray(0, length))
    this.isLast = length < size
    this.passed += this.at
    this.at = 0
  }

  /** Moves to the next start or end tag. False if the window ends first. */
  next(): boolean {
    const { bytes } = this.window
    const end = bytes.length
    let at = this.at
    for (;;) {
      if (at < end && bytes[at] !== LESS) at = this.findLess(at)
      if (at + 2 >= end) return false
      if (bytes[at + 1] !== BANG && bytes[at + 1] !== QUESTION) break
      at = this.afterRemark(at)
    }
    this.start = at++
    this.isEnd = bytes[at] === SLASH
    if (this.isEnd) at++
    let name = 0
    for (; at < end; at++) {
      const byte = bytes[at]
      if (byte === GREATER || byte <= SPACE || byte === SLASH) break
      name = byte === COLON ? 0 : (Math.imul(name, 131) + byte) | 0
    }
    this.name = name
    if (at < end && bytes[at] !== GREATER) at = this.readAttributes(at)
    else this.reference = this.style = this.type = 0
    if (at >= end) return false
    this.isEmpty = bytes[at - 1] === SLASH
    this.at = at + 1
    return true
  }

  /** The next `<`, or the end of the window. */
  findLess(from: number): number {
    const { bytes } = this.window
    const near = Math.min(from + 48, bytes.length)
    for (let at = from; at < near; at++) if (bytes[at] === LESS) return at
    const far = bytes.indexOf(LESS, near)
    return far < 0 ? bytes.length : far
  }

  /** Passes over a comment, a declaration or a CDATA section. */
  private afterRemark(at: number): number {
    const { bytes } = this.window
    const opening = bytes.toString('latin1', at, at + 3)
    const closing = opening === '<!-' ? '-->' : opening === '<![' ? ']]>' : '>'
    const found = bytes.indexOf(closing, at + 2)
    return found < 0 ? bytes.length : found + closing.length
  }

  /** Gives the place of the tag's `>`. */
  private readAttributes(from: number): number {
    const { bytes } = this.window
    const end = bytes.length
    this.reference = this.style = this.type = 0
    let at = from
    for (let letter = 0; at < end; at++) {
      const byte = bytes[at]
      if (byte === GREATER) break
      if (byte === DOUBLE_QUOTE || byte === SINGLE_QUOTE) {
        at++
        if (letter === LETTER_R) this.reference = at
        else if (letter === LETTER_S) this.style = at
        else if (letter === LETTER_T) this.type = at
        while (at < end && bytes[at] !== byte) at++
        letter = 0
      } else if (byte > SPACE && byte !== EQUALS) letter = letter === 0 ? byte : -1
    }
    return at
  }
}
