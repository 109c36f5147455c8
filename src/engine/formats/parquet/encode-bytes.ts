import type { Encoding } from 'hyparquet'
import { unfilled } from '../../columns/arena.ts'
import type { Cells } from '../../columns/cells.ts'
import { everyPlace } from '../../columns/every-place.ts'
import { Sink } from '../../text/sink.ts'
import { cellsOfTexts } from '../../vectors/cells.ts'
import { bytesOf, type Vector } from '../../vectors/vector.ts'
import type { Dictionary } from './encode-numbers.ts'
import { roomToPack } from './hybrid.ts'
import type { Bounds } from './plain.ts'
import { textBounds, type Texts, writePlainTexts, writeTexts } from './texts.ts'

const [padded, plain] = [new Sink(), new Sink()]

/** In Parquet's plain encoding. Valid until the next call. */
function plainBytes(entries: Texts, chosen: Int32Array): Uint8Array {
  plain.length = 0
  writePlainTexts(plain, entries, chosen)
  return plain.written()
}

/** Lists only the entries in use, each once, so that its bounds are true values and Arrow readers accept it. */
function dictionaryOf(
  { codes: shared, entryCount }: Cells,
  codes: Int32Array | undefined,
  count: number,
): { used: Int32Array; codes: Uint16Array } {
  if (!codes) return { used: everyPlace(entryCount), codes: shared! }
  const used = unfilled(Int32Array, entryCount)
  const places = unfilled(Int32Array, entryCount).fill(-1)
  const placed = roomToPack(count)
  let size = 0
  for (let index = 0; index < count; index++) {
    const entry = shared![codes[index]]
    if (places[entry] < 0) used[(places[entry] = size++)] = entry
    placed[index] = places[entry]
  }
  return { used: used.subarray(0, size), codes: placed }
}

/** At least one value of text or binary, as a dictionary where that pays, or else appended to the page. */
export function encodeBytes(
  page: Sink,
  { values, offsets, codes }: Vector,
  count: number,
): { bounds: Bounds; encoding?: Encoding; dictionary?: Dictionary } {
  const cells = cellsOfTexts(bytesOf(values), offsets!, count, padded)
  const bytes = padded.written()
  const entries = { bytes, view: padded.view, starts: cells.starts, lengths: cells.lengths }
  if (!cells.codes) {
    const chosen = codes ?? everyPlace(count)
    const joined = codes ? null : bytesOf(values).subarray(offsets![0], offsets![count])
    return { bounds: textBounds(entries, chosen), encoding: writeTexts(page, entries, chosen, joined) }
  }
  const { used, codes: placed } = dictionaryOf(cells, codes, count)
  return {
    bounds: textBounds(entries, used),
    dictionary: { plain: plainBytes(entries, used), size: used.length, codes: placed },
  }
}
