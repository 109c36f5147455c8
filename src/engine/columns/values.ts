import { isAscii } from 'node:buffer'
import type { Decoder } from '../text/encoding.ts'
import { copyPadded, type Padded } from '../text/search.ts'
import { Sink } from '../text/sink.ts'
import { unfilled } from './arena.ts'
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
  /** Null for UTF-8. */
  decoder: Decoder | null
}

const sink = new Sink()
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

/** For values that are still places in the chunk. */
function joinValues({ view, starts, lengths }: Values, from: number, to: number): void {
  for (let entry = from; entry < to; entry++) {
    const start = starts[entry]
    starts[entry] = sink.length
    if (lengths[entry] > 0) sink.copy(view, start, (start + lengths[entry]) | 0)
  }
}

/** Gives a test of the sink's text from `start` on. */
function markerTest(markers: string[]): (start: number) => boolean {
  const lengths = markers.map((marker) => Buffer.byteLength(marker))
  return (start) =>
    lengths.includes(sink.length - start) && markers.includes(sink.bytes.toString('utf8', start, sink.length))
}

/** Values that are `surelyText` will be joined in any case, and are quicker to work on once they are. */
export function readValues(
  cells: Cells,
  source: RawText,
  missing: string[] = [],
  surelyText = false,
): Values {
  const count = cells.entryCount
  const starts = unfilled(Int32Array, count)
  const lengths = unfilled(Int32Array, count)
  const quoted = unfilled(Uint8Array, count)
  const { bytes, view } = source
  const values: Values = { count, bytes, joined: null, view, starts, lengths, quoted, cells }
  sink.length = FIRST_START
  if (source.verbatim && missing.length === 0 && !source.decoder) {
    quoted.fill(Number(source.verbatim === 'quoted'))
    inRuns(count, pointAtCells, values)
    if (!surelyText || cells.codes) return values
    inRuns(count, joinValues, values)
  } else
    inRuns(count, copyCells, { values, source, isMarker: missing.length > 0 ? markerTest(missing) : null })
  const copied = sink.written()
  return { ...values, bytes: copied, view: sink.view, joined: copied.subarray(FIRST_START) }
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
