import type { Encoding } from 'hyparquet'
import { inRuns } from '../../columns/runs.ts'
import type { Values } from '../../columns/values.ts'
import { lesser } from '../../text/search.ts'
import type { Sink } from '../../text/sink.ts'
import { repaysDeltas, writeLengths } from './delta.ts'
import type { Bounds } from './plain.ts'

/** One more than the footer keeps, so that it knows a longer bound to be cut. */
const BOUND_BYTES = 17

export type Texts = Pick<Values, 'bytes' | 'view' | 'starts' | 'lengths'>

/** The entries of the least and the greatest text so far. */
interface Extremes {
  texts: Texts
  entries: Int32Array
  least: number
  most: number
}

/** Four bytes of a text from `at`, with zeros past its end, as a number that sorts as they do. */
function wordAt({ view, starts, lengths }: Texts, entry: number, at: number): number {
  const cut = (4 - lesser((lengths[entry] - at) | 0, 4)) << 2
  return (view.getInt32((starts[entry] + at) | 0) & ((-1 << cut) << cut)) ^ (1 << 31)
}

function isBefore(texts: Texts, first: number, second: number): boolean {
  const { lengths } = texts
  const shared = lesser(lesser(lengths[first], lengths[second]), BOUND_BYTES)
  for (let at = 0; at < shared; at += 4) {
    const word = wordAt(texts, first, at)
    const other = wordAt(texts, second, at)
    if (word !== other) return word < other
  }
  return lengths[first] < lengths[second]
}

function widenExtremes(extremes: Extremes, from: number, to: number): void {
  const { texts, entries } = extremes
  const low = wordAt(texts, extremes.least, 0)
  const high = wordAt(texts, extremes.most, 0)
  for (let index = from; index < to; index++) {
    const entry = entries[index]
    const lead = wordAt(texts, entry, 0)
    if (lead <= low && isBefore(texts, entry, extremes.least)) extremes.least = entry
    else if (lead >= high && isBefore(texts, extremes.most, entry)) extremes.most = entry
  }
}

export function textBounds({ bytes, view, starts, lengths }: Texts, entries: Int32Array): Bounds {
  const extremes = { texts: { bytes, view, starts, lengths }, entries, least: entries[0], most: entries[0] }
  inRuns(entries.length, widenExtremes, extremes)
  const { least, most } = extremes
  const bound = (entry: number): Uint8Array =>
    Uint8Array.from(bytes.subarray(starts[entry], starts[entry] + Math.min(lengths[entry], BOUND_BYTES)))
  return { min_value: bound(least), max_value: bound(most) }
}

interface Writing {
  sink: Sink
  texts: Texts
  entries: Int32Array
  withLengths: boolean
}

function appendTexts({ sink, texts, entries, withLengths }: Writing, from: number, to: number): void {
  const { view, starts, lengths } = texts
  for (let index = from; index < to; index++) {
    const entry = entries[index]
    sink.reserve(4)
    sink.view.setInt32(sink.length, lengths[entry], true)
    sink.length += Number(withLengths) << 2
    sink.copy(view, starts[entry], starts[entry] + lengths[entry])
  }
}

/** Each after its length. */
export function writePlainTexts(sink: Sink, texts: Texts, entries: Int32Array): void {
  inRuns(entries.length, appendTexts, { sink, texts, entries, withLengths: true })
}

/**
 * For a data page. With all lengths first, zstd packs the texts smaller and up to three times as fast. `joined` is
 * those texts end to end, where they already lie so.
 */
export function writeTexts(
  sink: Sink,
  texts: Texts,
  entries: Int32Array,
  joined: Uint8Array | null = null,
): Encoding {
  if (!repaysDeltas(entries)) {
    writePlainTexts(sink, texts, entries)
    return 'PLAIN'
  }
  writeLengths(sink, texts.lengths, entries)
  if (joined) sink.append(joined)
  else inRuns(entries.length, appendTexts, { sink, texts, entries, withLengths: false })
  return 'DELTA_LENGTH_BYTE_ARRAY'
}
