import { isSpace, SPACE } from '../text/search.ts'
import { unfilled, zeros } from './arena.ts'
import { type Evidence, LITERALS, MAX_EXAMPLES, STRINGS } from './evidence.ts'
import type { Examined } from './examine.ts'
import { inRuns } from './runs.ts'
import { type Values, valueText } from './values.ts'

export const MISSING_MARKERS = ['NA', 'N/A', 'n/a', '#N/A', 'NULL', 'null', 'None', '\\N']
const MARKER_STARTS = new Uint8Array(256)
for (const marker of MISSING_MARKERS) MARKER_STARTS[marker.charCodeAt(0)] = 1
const EXAMPLE_BYTES = 120

export type Content = Pick<Examined, 'starts' | 'ends'>

function markerAt(bytes: Buffer, start: number, end: number): string {
  const text = end - start <= 4 && MARKER_STARTS[bytes[start]] ? bytes.toString('latin1', start, end) : ''
  return text && MISSING_MARKERS.includes(text) ? text : ''
}

/** Takes the entries that have no space around them and are surely no marker. Gives the first other, or `stop`. */
function markPlainContent(
  { bytes, starts, lengths }: Values,
  found: Content,
  from: number,
  stop: number,
): number {
  for (let entry = from; entry < stop; entry++) {
    const start = starts[entry]
    const length = lengths[entry]
    if (length <= 0) return entry
    const first = bytes[start]
    if (
      first <= SPACE ||
      bytes[start + length - 1] <= SPACE ||
      (MARKER_STARTS[first] & ((length - 5) >>> 31)) !== 0
    )
      return entry
    found.starts[entry] = start
    found.ends[entry] = start + length
  }
  return stop
}

/** How many cells have no content: all of them, and those of each kind. */
interface Lacking {
  all: number
  blanks: number
  absent: number
  gaps: Evidence['gaps']
}

function markContent(values: Values, found: Content, lacking: Lacking, entry: number): void {
  const { bytes, cells } = values
  const length = values.lengths[entry]
  let start = length < 0 ? 0 : values.starts[entry]
  let end = length < 0 ? 0 : start + length
  while (start < end && isSpace(bytes[start])) start++
  while (start < end && isSpace(bytes[end - 1])) end--

  const marker = start < end ? markerAt(bytes, start, end) : ''
  if (start < end && !marker) {
    found.starts[entry] = start
    found.ends[entry] = end
    return
  }
  const weight = cells.weightOf(entry)
  lacking.all += weight
  if (marker) lacking.gaps[marker] = (lacking.gaps[marker] ?? 0) + weight
  else if (length >= 0) lacking.blanks += weight
  // What the user called missing is no gap in the file.
  else if (cells.lengths[entry] === 0) lacking.absent += weight
}

export function findContent(values: Values, wantExamples: boolean): Examined {
  const { count, cells } = values
  const found = { starts: zeros(Int32Array, count), ends: zeros(Int32Array, count) }
  const lacking: Lacking = { all: 0, blanks: 0, absent: 0, gaps: {} }
  inRuns(count, (from, to) => {
    for (let entry = from; (entry = markPlainContent(values, found, entry, to)) < to; entry++)
      markContent(values, found, lacking, entry)
  })
  const { blanks, absent, gaps } = lacking
  const markers = Object.keys(gaps)
  if (blanks + absent > 0) gaps[''] = blanks + absent
  const evidence = {
    values: cells.count - lacking.all,
    blanks,
    markers,
    gaps,
    fits: {},
    examples: wantExamples ? examplesOf(values, found) : [],
  }
  return { evidence, parsed: {}, ...found }
}

/** In a mask of `STRINGS` and `LITERALS`: some entry is absent. */
const GAP = 1 << 8

function markExactContent(
  { count, starts, lengths, quoted }: Values,
  { starts: firsts, ends }: Content,
): number {
  let all = 0
  inRuns(count, (from, to) => {
    let marks = 0
    for (let entry = from; entry < to; entry++) {
      const length = lengths[entry]
      const isThere = ~(length >> 31)
      // An empty range would be no value, so empty text gets the byte before it, which being quoted fits no reading.
      firsts[entry] = (starts[entry] - ((length - 1) >>> 31)) & isThere
      ends[entry] = (starts[entry] + length) & isThere
      marks |= isThere === 0 ? GAP : quoted[entry] === 0 ? LITERALS : STRINGS
    }
    all |= marks
  })
  return all
}

function examplesOf(values: Values, { starts, ends }: Content): string[] {
  const examples = new Set<string>()
  for (let entry = 0; entry < values.count && examples.size < MAX_EXAMPLES; entry++)
    if (starts[entry] < ends[entry]) examples.add(valueText(values, entry, EXAMPLE_BYTES))
  return [...examples]
}

/** Every text is a value as it stands, with its spaces, and also if it is empty or spells a marker. */
export function findExactContent(values: Values, wantExamples: boolean): Examined {
  const { count, cells, lengths } = values
  const found = { starts: unfilled(Int32Array, count), ends: unfilled(Int32Array, count) }
  const marks = markExactContent(values, found)
  let filled = cells.count
  let absent = 0
  for (let entry = 0; marks & GAP && entry < count; entry++) {
    if (lengths[entry] >= 0) continue
    filled -= cells.weightOf(entry)
    if (cells.lengths[entry] === 0) absent += cells.weightOf(entry)
  }
  const gaps: Evidence['gaps'] = absent > 0 ? { '': absent } : {}
  const evidence = {
    values: filled,
    blanks: 0,
    markers: [],
    gaps,
    fits: {},
    examples: wantExamples ? examplesOf(values, found) : [],
    quoting: marks & ~GAP,
  }
  return { evidence, parsed: {}, ...found }
}
