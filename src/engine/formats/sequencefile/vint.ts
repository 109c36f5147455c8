import type { Sink } from '../../text/sink.ts'

// Hadoop's variable-length integers. The first byte is a value from -112 to 127, or else gives the sign and the number
// of big-endian bytes that follow. A negative value is stored inverted.

export function vintBytes(first: number): number {
  return first < 0x80 || first >= 0x90 ? 1 : 9 - (first & 7)
}

export const isNegativeVint = (first: number): boolean => first >= 0x80 && first < 0x88

/** Exact below 2^53, and NaN past the end of `bytes`. */
export function vintAt(bytes: Uint8Array, at: number): number {
  if (at >= bytes.length) return NaN
  const first = bytes[at]
  const size = vintBytes(first)
  if (size === 1) return (first << 24) >> 24
  let value = 0
  for (let place = 1; place < size; place++) value = value * 256 + bytes[at + place]
  return isNegativeVint(first) ? -1 - value : value
}

export function appendLength(sink: Sink, length: number): void {
  sink.reserve(5)
  const size = length < 128 ? 0 : 4 - (Math.clz32(length) >> 3)
  sink.bytes[sink.length++] = size === 0 ? length : 0x90 - size
  for (let place = size - 1; place >= 0; place--) sink.bytes[sink.length++] = length >> (8 * place)
}

export function appendInt(sink: Sink, value: number): void {
  sink.reserve(4)
  sink.view.setInt32(sink.length, value)
  sink.length += 4
}

export function appendSized(sink: Sink, bytes: Uint8Array): void {
  appendLength(sink, bytes.length)
  sink.append(bytes)
}
