import type { Sink } from './sink.ts'

export function appendByte(sink: Sink, byte: number): void {
  sink.reserve(1)
  sink.bytes[sink.length++] = byte
}

/** For short text, where a native call would cost more than the loop. */
export function appendAscii(sink: Sink, text: string): void {
  sink.reserve(text.length)
  const { bytes, length } = sink
  for (let index = 0; index < text.length; index++) bytes[length + index] = text.charCodeAt(index)
  sink.length = length + text.length
}

export function appendUtf8(sink: Sink, text: string): void {
  sink.reserve(Buffer.byteLength(text))
  sink.length += sink.bytes.write(text, sink.length)
}
