/** The most bytes that a long takes. */
export const LONG_BYTES = 10

/** Writes the long that has these two words, in zigzag form. Gives the place after it. */
export function putLong(bytes: Uint8Array, at: number, low: number, high: number): number {
  const sign = high >> 31
  high = ((high << 1) | (low >>> 31)) ^ sign
  low = (low << 1) ^ sign
  while (high !== 0 || (low & ~0x7f) !== 0) {
    bytes[at++] = low | 0x80
    low = (low >>> 7) | (high << 25)
    high = (high >>> 7) | 0
  }
  bytes[at] = low
  return at + 1
}

export function longBytes(value: number | bigint): Uint8Array {
  const bytes = new Uint8Array(LONG_BYTES)
  const [low, high] = new Int32Array(BigInt64Array.of(BigInt(value)).buffer)
  return bytes.subarray(0, putLong(bytes, 0, low, high))
}

export function sizedBytes(bytes: Uint8Array): Buffer {
  return Buffer.concat([longBytes(bytes.length), bytes])
}
