import type { Decoder } from './encoding.ts'
import type { Sink } from './sink.ts'

/** For each byte of the last decoder: its UTF-8, with its length in the top byte. 0 until it is met. */
const table = new Int32Array(256)
let lastDecoder: Decoder | undefined

function spellingOf(decoder: Decoder, byte: number): number {
  const word = Buffer.alloc(4)
  word[3] = word.write(decoder.decode(Uint8Array.of(byte)))
  return word.readInt32LE()
}

/** Appends text of a code page as UTF-8. Calling the decoder for each value would double a job's time. */
export function appendDecoded(decoder: Decoder, bytes: Buffer, start: number, end: number, sink: Sink): void {
  if (decoder !== lastDecoder) table.fill(0)
  lastDecoder = decoder
  sink.reserve(3 * (end - start))
  const { view } = sink
  let to = sink.length
  for (let at = start; at < end; at++) {
    const spelling = (table[bytes[at]] ||= spellingOf(decoder, bytes[at]))
    view.setInt32(to, spelling, true)
    to += spelling >> 24
  }
  // An unescaper looks ahead, and must not find the rest of an earlier value.
  view.setFloat64(to, 0)
  sink.length = to
}
