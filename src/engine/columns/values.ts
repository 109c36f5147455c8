import type { Decoder } from '../text/encoding.ts'
import type { Padded } from '../text/search.ts'
import { appendDecoded } from '../text/single-byte.ts'
import { Sink } from '../text/sink.ts'
import { unfilled, unfilledBytes } from './arena.ts'
import type { Cells } from './cells.ts'
import { inRuns } from './runs.ts'

/** Appends a cell's text, without its quotes or escapes. Says whether its author had to set it off by quotes. */
export type Unescape = (source: Padded, start: number, end: number, sink: Sink) => boolean

/** What a scanner can tell of a column: no cell has an escape, and all are bare, or all start with an opening quote. */
export type Verbatim = 'bare' | 'quoted'

/** The text of a column's entries, as UTF-8. */
export interface Values {
  count: number
  /** Valid until the next `readValues`. */
  bytes: Buffer
  /** All values end to end, if they were copied so. Otherwise `bytes` is the chunk itself. */
  joined: Buffer | null
  view: DataView
  starts: Int32Array
  /** -1 for an entry that is absent, or that the user called missing. */
  lengths: Int32Array
  quoted: Uint8Array
  cells: Cells
}

export interface RawText extends Padded {
  unescape: Unescape
  verbatim?: Verbatim
  /** The bare cells of a column that shares no entries, end to end, if the scanner has copied them so. */
  joined?: Sink
  /** Null for UTF-8. */
  decoder: Decoder | null
}

const sink = new Sink()
const decoded = new Sink()
/** Every value has a word before it, which `Content` and the quick way for numbers reach into. */
const FIRST_START = 4
/** Where a column's cells lie this many bytes apart, touching some in one go lets the processor wait for them together. */
const FAR_APART = 160
const touched = new Int32Array(1)

export function touch(bytes: Buffer, starts: Int32Array, from: number, to: number, step = 1): void {
  let all = 0
  for (let entry = from; entry < to; entry += step) all |= bytes[starts[entry]]
  touched[0] = all
}

function pointAtCells({ cells, starts, lengths, quoted }: Values, from: number, to: number): void {
  const { starts: cellStarts, lengths: cellLengths } = cells
  const quotes = quoted[0]
  for (let entry = from; entry < to; entry++) {
    const length = cellLengths[entry]
    starts[entry] = cellStarts[entry] + quotes
    lengths[entry] = (length - quotes) | ((length - 1) >> 31)
  }
}

interface Copying {
  values: Values
  source: RawText
  isMarker: ((start: number) => boolean) | null
}

function copyCells({ values, source, isMarker }: Copying, from: number, to: number): void {
  const { cells, starts, lengths, quoted } = values
  if (source.bytes.length > cells.count * FAR_APART) touch(source.bytes, cells.starts, from, to)
  for (let entry = from; entry < to; entry++) {
    lengths[entry] = -1
    starts[entry] = sink.length
    if (cells.lengths[entry] === 0) continue
    const start = cells.starts[entry]
    quoted[entry] = Number(appendText(source, start, start + cells.lengths[entry], sink))
    if (isMarker?.(starts[entry])) sink.length = starts[entry]
    else lengths[entry] = sink.length - starts[entry]
  }
}

function pointAtJoined({ cells, starts, lengths }: Values, from: number, to: number): void {
  const { lengths: cellLengths } = cells
  let start = from === 0 ? FIRST_START : starts[from - 1] + cellLengths[from - 1]
  for (let entry = from; entry < to; entry++) {
    const length = cellLengths[entry]
    starts[entry] = start
    lengths[entry] = length | ((length - 1) >> 31)
    start += length
  }
}

/** Room for `RawText.joined`, in the arena. */
export function roomToJoin(likelyBytes: number): Sink {
  const room = new Sink(unfilledBytes(FIRST_START + likelyBytes))
  room.length = FIRST_START
  return room
}

function valuesIn(sink: Sink, values: Values): Values {
  const bytes = sink.written()
  return { ...values, bytes, view: sink.view, joined: bytes.subarray(FIRST_START) }
}

/** Gives a test of the sink's text from `start` on. */
function markerTest(markers: string[]): (start: number) => boolean {
  const lengths = markers.map((marker) => Buffer.byteLength(marker))
  return (start) =>
    lengths.includes(sink.length - start) && markers.includes(sink.bytes.toString('utf8', start, sink.length))
}

export function readValues(cells: Cells, source: RawText, missing: string[] = []): Values {
  const count = cells.entryCount
  const starts = unfilled(Int32Array, count)
  const lengths = unfilled(Int32Array, count)
  const quoted = unfilled(Uint8Array, count)
  const { bytes, view } = source
  const values: Values = { count, bytes, joined: null, view, starts, lengths, quoted, cells }
  if (source.verbatim && missing.length === 0 && !source.decoder) {
    quoted.fill(Number(source.verbatim === 'quoted'))
    inRuns(count, source.joined ? pointAtJoined : pointAtCells, values)
    return source.joined ? valuesIn(source.joined, values) : values
  }
  sink.length = FIRST_START
  inRuns(count, copyCells, { values, source, isMarker: missing.length > 0 ? markerTest(missing) : null })
  return valuesIn(sink, values)
}

/** Appends a cell's text as UTF-8. Says whether it was quoted. */
export function appendText(source: RawText, start: number, end: number, sink: Sink): boolean {
  if (!source.decoder) return source.unescape(source, start, end, sink)
  decoded.length = 0
  appendDecoded(source.decoder, source.bytes, start, end, decoded)
  return source.unescape(decoded, 0, decoded.length, sink)
}

export function valueText({ bytes, starts, lengths }: Values, entry: number, maxBytes = Infinity): string {
  if (lengths[entry] <= maxBytes) return bytes.toString('utf8', starts[entry], starts[entry] + lengths[entry])
  return `${bytes.toString('utf8', starts[entry], starts[entry] + maxBytes).replace(/\uFFFD$/, '')}…`
}
