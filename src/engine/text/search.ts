export const TAB = 0x09
export const LF = 0x0a
export const CR = 0x0d
export const SPACE = 0x20

/**
 * Scanners read whole words, so their buffers run on for this many bytes after the data. 16 would do, but near a
 * view's end V8 takes an access to be out of bounds, and makes it a slow call for good.
 */
export const PADDING = 64

/** Bytes followed by `PADDING`, with a view for reading them a word at a time. */
export interface Padded {
  /** The data alone. */
  bytes: Buffer
  view: DataView
}

/** `data` must lie in a buffer that has the padding. */
export function overPadded(data: Uint8Array): Padded {
  return {
    bytes: Buffer.from(data.buffer, data.byteOffset, data.length),
    view: new DataView(data.buffer, data.byteOffset, data.length + PADDING),
  }
}

export function copyPadded(data: Uint8Array): Padded {
  return overPadded(Buffer.concat([data], data.length + PADDING).subarray(0, data.length))
}

/** Up to four ASCII characters, as a scanner reads them at once. */
export function wordOf(text: string): number {
  return Buffer.from(text.padEnd(4, '\0')).readInt32LE()
}

export function inEveryByte(byte: number): number {
  return Math.imul(byte, 0x01010101)
}

/** Sets the top bit of the first zero byte, and of none before it. Mask the result with 0x80808080. */
export function zeroBytes(word: number): number {
  return ((word - 0x01010101) | 0) & ~word
}

/** Which byte of a little-endian word holds the lowest set bit. */
export function firstMarked(marks: number): number {
  return (31 - Math.clz32(marks & ((0 - marks) | 0))) >> 3
}

/** `Math.min` would be a branch or a call, and lengths vary too much for a branch to be guessed. */
export function lesser(first: number, second: number): number {
  const difference = (first - second) | 0
  return (second + (difference & (difference >> 31))) | 0
}

export const ZEROS = 0x30303030

/** Marks the first byte of a word that is no digit, and none before it. */
export function otherThanDigits(word: number): number {
  return (((word ^ ZEROS) + 0x76767676) | 0 | word) & 0x80808080
}

/** The first marked byte of two words, one of which has one. Lengths vary too much for a branch to be guessed. */
export function firstOfEight(first: number, second: number): number {
  const onlySecond = ((first >>> 1) - 1) >> 31
  return (firstMarked(first | (second & onlySecond)) + (onlySecond & 4)) | 0
}

/** The first place of either byte (each given `inEveryByte`), or `end`. */
export function findEither(view: DataView, from: number, end: number, first: number, second: number): number {
  for (let at = from; at < end; at = (at + 8) | 0) {
    const low = view.getInt32(at, true)
    const high = view.getInt32((at + 4) | 0, true)
    const inLow = (zeroBytes(low ^ first) | zeroBytes(low ^ second)) & 0x80808080
    const inHigh = (zeroBytes(high ^ first) | zeroBytes(high ^ second)) & 0x80808080
    if ((inLow | inHigh) !== 0) return Math.min(at + firstOfEight(inLow, inHigh), end)
  }
  return end
}

/** A native search repays the cost of calling it only beyond about this distance. */
const NEARBY = 48

/** The first place of a byte, or the end of the data. */
export function findByte({ bytes, view }: Padded, from: number, byte: number): number {
  const near = Math.min(from + NEARBY, bytes.length)
  const word = inEveryByte(byte)
  const at = findEither(view, from, near, word, word)
  if (at < near) return at
  const far = bytes.indexOf(byte, near)
  return far < 0 ? bytes.length : far
}

/** Where the byte is more frequent than one in this many, looking at every word beats a native search for each. */
const DENSE = 100

function countInWords(bytes: Buffer, byte: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const pattern = inEveryByte(byte)
  let count = 0
  for (let at = bytes.length & ~3; at < bytes.length; at++) count += Number(bytes[at] === byte)
  for (let at = 0, last = (bytes.length - 4) | 0; at <= last; at = (at + 4) | 0) {
    const word = view.getInt32(at, true) ^ pattern
    const matches = ~((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101
    count = (count + (Math.imul(matches, 0x01010101) >>> 24)) | 0
  }
  return count
}

export function countByte(bytes: Buffer, from: number, end: number, byte: number): number {
  const range = bytes.subarray(from, end)
  let count = 0
  for (let at = range.indexOf(byte); at >= 0; at = range.indexOf(byte, at + 1)) {
    if (++count > 16 && count * DENSE > at) return count + countInWords(range.subarray(at + 1), byte)
  }
  return count
}

export function sameBytes(view: DataView, first: number, second: number, length: number): boolean {
  let at = 0
  for (; at + 4 <= length; at += 4) {
    if (view.getInt32(first + at, true) !== view.getInt32(second + at, true)) return false
  }
  const rest = view.getInt32(first + at, true) ^ view.getInt32(second + at, true)
  return (rest & ((1 << ((length - at) * 8)) - 1)) === 0
}

/** Small enough for V8 to keep unboxed, also when it is doubled. */
export function hashOfName(view: DataView, at: number, length: number): number {
  let hash = 0
  for (let index = 0; index < length; index++)
    hash = (Math.imul(hash, 31) + view.getUint8(at + index)) & 0xfffffff
  return hash
}

export function isSpace(byte: number): boolean {
  return byte === SPACE || byte === LF || byte === TAB || byte === CR
}

export const BOM_BYTES = 3

/** Files that were joined end to end have a byte-order mark where each began. */
export function isBomAt(bytes: Buffer, at: number): boolean {
  return bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf
}

/** Gives the number of line ends before an offset; quickly when the offsets asked for rise. */
export function lineCounter(bytes: Buffer, lineEnd: number): (offset: number) => number {
  let position = 0
  let lines = 0
  return (offset) => {
    if (offset < position) position = lines = 0
    lines += countByte(bytes, position, offset, lineEnd)
    position = offset
    return lines
  }
}
