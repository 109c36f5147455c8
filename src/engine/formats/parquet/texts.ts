import type { Encoding } from 'hyparquet'
import { inRuns } from '../../columns/runs.ts'
import type { Values } from '../../columns/values.ts'
import type { Sink } from '../../text/sink.ts'
import { repaysDeltas, writeDeltas } from './delta.ts'
import type { Bounds } from './plain.ts'

/** One more than the footer keeps, so that it knows a longer bound to be cut. */
const BOUND_BYTES = 17

export type Texts = Pick<Values, 'bytes' | 'view' | 'starts' | 'lengths'>

function compareTexts({ bytes, starts, lengths }: Texts, first: number, second: number): number {
  const shared = Math.min(lengths[first], lengths[second], BOUND_BYTES)
  for (let at = 0; at < shared; at++) {
    const difference = bytes[starts[first] + at] - bytes[starts[second] + at]
    if (difference !== 0) return difference
  }
  return lengths[first] - lengths[second]
}

/** A text's first bytes as a number. Where two of these differ, their texts are in the same order. */
function leadOf({ view, starts, lengths }: Texts, entry: number): number {
  const cut = (4 - Math.min(lengths[entry], 4)) << 2
  return (view.getInt32(starts[entry]) & ((-1 << cut) << cut)) >>> 2
}

export function textBounds(values: Texts, entries: Int32Array): Bounds {
  const { bytes, starts, lengths } = values
  let least = entries[0]
  let most = entries[0]
  inRuns(entries.length, (from, to) => {
    const [low, high] = [leadOf(values, least), leadOf(values, most)]
    for (let index = from; index < to; index++) {
      const entry = entries[index]
      const lead = leadOf(values, entry)
      if (lead <= low && compareTexts(values, entry, least) < 0) least = entry
      else if (lead >= high && compareTexts(values, entry, most) > 0) most = entry
    }
  })
  const bound = (entry: number): Uint8Array =>
    Uint8Array.from(bytes.subarray(starts[entry], starts[entry] + Math.min(lengths[entry], BOUND_BYTES)))
  return { min_value: bound(least), max_value: bound(most) }
}

/** Each after its length. */
export function writePlainTexts(sink: Sink, { view, starts, lengths }: Texts, entries: Int32Array): void {
  inRuns(entries.length, (from, to) => {
    for (let index = from; index < to; index++) {
      const entry = entries[index]
      sink.reserve(4)
      sink.view.setInt32(sink.length, lengths[entry], true)
      sink.length += 4
      sink.copy(view, starts[entry], starts[entry] + lengths[entry])
    }
  })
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
  const { view, starts, lengths } = texts
  writeDeltas(sink, lengths, entries)
  if (joined) sink.append(joined)
  else
    inRuns(entries.length, (from, to) => {
      for (let index = from; index < to; index++) {
        const entry = entries[index]
        sink.copy(view, starts[entry], starts[entry] + lengths[entry])
      }
    })
  return 'DELTA_LENGTH_BYTE_ARRAY'
}
