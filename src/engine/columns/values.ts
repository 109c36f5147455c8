import { isAscii } from 'node:buffer'
import type { Decoder } from '../text/encoding.ts'
import { copyPadded, type Padded } from '../text/search.ts'
import { Sink } from '../text/sink.ts'
import { unfilled } from './arena.ts'
import type { Cells } from './cells.ts'

/** Appends a cell's text, without its quotes or escapes. Says whether its author had to set it off by quotes. */
export type Unescape = (source: Padded, start: number, end: number, sink: Sink) => boolean

/** The text of a column's entries, as UTF-8. */
export interface Values {
  count: number
  /** Each value after its 4-byte length, which is Parquet's plain encoding. Valid until the next `readValues`. */
  bytes: Buffer
  view: DataView
  starts: Int32Array
  /** -1 for an entry that is absent, or that the user called missing. */
  lengths: Int32Array
  quoted: Uint8Array
  cells: Cells
}

export interface RawText extends Padded {
  unescape: Unescape

  /** Null for UTF-8. */
  decoder: Decoder | null
}

const sink = new Sink()
/** Where a column's cells lie this many bytes apart, touching some in one go lets the processor wait for them together. */
const FAR_APART = 160
const TOUCHED_AT_ONCE = 32
const touched = new Int32Array(1)

function touch(view: DataView, starts: Int32Array, from: number, to: number): void {
  let all = 0
  for (let entry = from; entry < to; entry++) all |= view.getUint8(starts[entry])
  touched[0] = all
}

export function readValues(cells: Cells, source: RawText, missing: string[] = []): Values {
  const count = cells.entryCount
  const starts = unfilled(Int32Array, count)
  const lengths = unfilled(Int32Array, count)
  const quoted = unfilled(Uint8Array, count)
  const missingLengths = missing.map((marker) => Buffer.byteLength(marker))
  const areFarApart = source.bytes.length > cells.count * FAR_APART
  sink.length = 0
  for (let entry = 0; entry < count; entry++) {
    if (areFarApart && entry % TOUCHED_AT_ONCE === 0)
      touch(source.view, cells.starts, entry, Math.min(count, entry + TOUCHED_AT_ONCE))
    lengths[entry] = -1
    if (cells.lengths[entry] === 0) continue
    sink.reserve(4)
    const start = (sink.length += 4)
    quoted[entry] = appendText(source, cells.starts[entry], cells.starts[entry] + cells.lengths[entry], sink)
      ? 1
      : 0
    const length = sink.length - start
    if (
      missing.length > 0 &&
      missingLengths.includes(length) &&
      missing.includes(sink.bytes.toString('utf8', start, sink.length))
    ) {
      sink.length = start - 4
      continue
    }
    sink.view.setInt32(start - 4, length, true)
    starts[entry] = start
    lengths[entry] = length
  }
  return { count, bytes: sink.written(), view: sink.view, starts, lengths, quoted, cells }
}

/** Appends a cell's text as UTF-8. Says whether it was quoted. */
export function appendText(source: RawText, start: number, end: number, sink: Sink): boolean {
  if (!source.decoder || isAscii(source.bytes.subarray(start, end)))
    return source.unescape(source, start, end, sink)
  const utf8 = copyPadded(Buffer.from(source.decoder.decode(source.bytes.subarray(start, end))))
  return source.unescape(utf8, 0, utf8.bytes.length, sink)
}

export function valueText({ bytes, starts, lengths }: Values, entry: number, maxBytes = Infinity): string {
  if (lengths[entry] <= maxBytes) return bytes.toString('utf8', starts[entry], starts[entry] + lengths[entry])
  return `${bytes.toString('utf8', starts[entry], starts[entry] + maxBytes).replace(/\uFFFD$/, '')}…`
}
