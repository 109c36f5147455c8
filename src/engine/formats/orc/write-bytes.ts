import type { Sink } from '../../text/sink.ts'
import { MIN_REPEAT } from './runs.ts'

const MAX_LITERALS = 128
const MAX_REPEAT = 127 + MIN_REPEAT

export function writeByteRuns(sink: Sink, values: Uint8Array, start: number, end: number): void {
  sink.reserve(2 * (end - start))
  const { bytes } = sink
  let to = sink.length
  for (let at = start; at < end;) {
    const first = at
    const value = values[at]
    for (const stop = Math.min(end, first + MAX_REPEAT); at < stop && values[at] === value;) at++
    if (at - first >= MIN_REPEAT) {
      bytes[to++] = at - first - MIN_REPEAT
      bytes[to++] = value
      continue
    }
    const header = to++
    const stop = Math.min(end, first + MAX_LITERALS)
    for (at = first; at < stop; at++) {
      if (at + 2 < end && values[at] === values[at + 1] && values[at] === values[at + 2]) break
      bytes[to++] = values[at]
    }
    bytes[header] = first - at
  }
  sink.length = to
}

/** Eight to a byte, the first in the top bit. */
export function packBooleans(values: Uint8Array): Uint8Array {
  const packed = new Uint8Array((values.length + 7) >> 3)
  const view = new DataView(values.buffer, values.byteOffset, values.length)
  const wholeBytes = values.length >> 3
  // The product gathers the lowest bit of each byte in the top four.
  const gather = (at: number): number => Math.imul(view.getInt32(at, true), 0x80402010) >>> 28
  for (let at = 0; at < wholeBytes; at++) packed[at] = (gather(8 * at) << 4) | gather(8 * at + 4)
  for (let at = 8 * wholeBytes; at < values.length; at++) packed[wholeBytes] |= values[at] << (7 - (at & 7))
  return packed
}
