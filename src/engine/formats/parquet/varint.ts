import type { Sink } from '../../text/sink.ts'

/** For up to 53 bits. The caller has reserved the room. */
export function writeVarint(sink: Sink, value: number): void {
  for (; value > 0x7f; value = Math.floor(value / 128)) sink.bytes[sink.length++] = (value % 128) | 0x80
  sink.bytes[sink.length++] = value
}

export function zigzag(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value
}
