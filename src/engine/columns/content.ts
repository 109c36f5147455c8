import { isSpace, lesser, SPACE } from '../text/search.ts'
import { unfilled } from './arena.ts'
import { type Evidence, LITERALS, MAX_EXAMPLES, STRINGS } from './evidence.ts'
import { RUN } from './runs.ts'
import { type Values, valueText } from './values.ts'

export const MISSING_MARKERS = ['NA', 'N/A', 'n/a', '#N/A', 'NULL', 'null', 'None', '\\N']
const MARKER_STARTS = new Uint8Array(256)
for (const marker of MISSING_MARKERS) MARKER_STARTS[marker.charCodeAt(0)] = 1
const EXAMPLE_BYTES = 120

function markerAt(bytes: Buffer, start: number, end: number): string {
  const text = end - start <= 4 && MARKER_STARTS[bytes[start]] ? bytes.toString('latin1', start, end) : ''
  return text && MISSING_MARKERS.includes(text) ? text : ''
}

/** Takes the entries that have no space around them and are surely no marker. Gives the first other, or `stop`. */
function markPlain({ values, starts: firsts, ends }: Content, from: number, stop: number): number {
  const { bytes, starts, lengths } = values
  for (let entry = from; entry < stop; entry++) {
    const start = starts[entry]
    const length = lengths[entry]
    if (length <= 0) return entry
    const first = bytes[start]
    const end = (start + length) | 0
    if (first <= SPACE || bytes[end - 1] <= SPACE || (MARKER_STARTS[first] & ((length - 5) >>> 31)) !== 0)
      return entry
    firsts[entry] = start
    ends[entry] = end
  }
  return stop
}

/** Takes the entries that are there. Gives the first other, or `stop`. */
function markExact(content: Content, from: number, stop: number): number {
  const { values, starts: firsts, ends } = content
  const { starts, lengths, quoted } = values
  let quoting = 0
  let entry = from
  for (; entry < stop && lengths[entry] >= 0; entry++) {
    const length = lengths[entry]
    // An empty range would be no value, so empty text gets the byte before it, which being quoted fits no reading.
    firsts[entry] = starts[entry] - ((length - 1) >>> 31)
    ends[entry] = starts[entry] + length
    quoting |= quoted[entry] === 0 ? LITERALS : STRINGS
  }
  content.quoting |= quoting
  return entry
}

/** What the entries hold. It is found a run at a time, so that their text is still in cache for the first reading. */
export class Content {
  readonly values: Values
  /** As in `Examined`, for the entries marked so far. */
  readonly starts: Int32Array
  readonly ends: Int32Array
  /** As in `Evidence`. */
  quoting = 0
  private readonly isExact: boolean
  private marked = 0
  /** How many cells have no content: all of them, and those of each kind. */
  private lacking = 0
  private blanks = 0
  private absent = 0
  private readonly gaps: Evidence['gaps'] = {}

  /** If `isExact`, every text is a value as it stands, with its spaces, and also if it is empty or spells a marker. */
  constructor(values: Values, isExact: boolean) {
    this.values = values
    this.isExact = isExact
    this.starts = unfilled(Int32Array, values.count)
    this.ends = unfilled(Int32Array, values.count)
  }

  markUpTo(stop: number): void {
    const markUsual = this.isExact ? markExact : markPlain
    while (this.marked < stop) {
      const to = lesser(this.marked + RUN, stop)
      this.marked = markUsual(this, this.marked, to)
      if (this.marked < to) this.markOther(this.marked++)
    }
  }

  /** With no fits yet. */
  evidence(wantExamples: boolean): Evidence {
    this.markUpTo(this.values.count)
    const { blanks, absent, gaps, quoting } = this
    return {
      values: this.values.cells.count - this.lacking,
      blanks,
      markers: Object.keys(gaps),
      gaps: blanks + absent > 0 ? { ...gaps, '': blanks + absent } : gaps,
      fits: {},
      examples: wantExamples ? this.examples() : [],
      ...(this.isExact && { quoting }),
    }
  }

  private markOther(entry: number): void {
    const { bytes, cells, starts, lengths } = this.values
    const length = lengths[entry]
    let start = length < 0 ? 0 : starts[entry]
    let end = length < 0 ? 0 : start + length
    while (start < end && isSpace(bytes[start])) start++
    while (start < end && isSpace(bytes[end - 1])) end--

    const marker = start < end ? markerAt(bytes, start, end) : ''
    const isValue = start < end && !marker
    this.starts[entry] = isValue ? start : 0
    this.ends[entry] = isValue ? end : 0
    if (isValue) return
    const weight = cells.weightOf(entry)
    this.lacking += weight
    if (marker) this.gaps[marker] = (this.gaps[marker] ?? 0) + weight
    else if (length >= 0) this.blanks += weight
    // What the user called missing is no gap in the file.
    else if (cells.lengths[entry] === 0) this.absent += weight
  }

  private examples(): string[] {
    const { values, starts, ends } = this
    const examples = new Set<string>()
    for (let entry = 0; entry < values.count && examples.size < MAX_EXAMPLES; entry++)
      if (starts[entry] < ends[entry]) examples.add(valueText(values, entry, EXAMPLE_BYTES))
    return [...examples]
  }
}
