import type { ColumnOptions } from '../../contract/recipe.ts'
import { isSpace } from '../text/search.ts'
import { unfilled, zeros } from './arena.ts'
import {
  type Evidence,
  type Fit,
  LITERALS,
  MAX_EXAMPLES,
  MAX_ODD_VALUES,
  RULED_OUT,
  STRINGS,
} from './evidence.ts'
import { DOT } from './numbers.ts'
import { forbiddenTraits, openReadings, parserFor, type Reading } from './readings.ts'
import { BY_CONVENTION, FINITE, MISFIT, NANOSECONDS, parsed, SCALE, VALUE, WHOLE_DIGITS } from './traits.ts'
import { type Values, valueText } from './values.ts'

export const MISSING_MARKERS = ['NA', 'N/A', 'n/a', '#N/A', 'NULL', 'null', 'None', '\\N']
const MARKER_STARTS = new Uint8Array(256)
for (const marker of MISSING_MARKERS) MARKER_STARTS[marker.charCodeAt(0)] = 1
const EXAMPLE_BYTES = 120
const MAX_SHOWN_BYTES = 1000

/** A column's entries under one reading. */
export interface Parsed {
  fit: Fit
  /** 1 where the entry has a value under this reading. */
  present: Uint8Array
  /** Of each entry that is not blank, or `MISFIT`. */
  traits: Int32Array
  numbers: Float64Array
  nanoseconds: Int32Array
}

export interface Examined {
  evidence: Evidence
  parsed: Partial<Record<Reading, Parsed>>
  /** Each entry without the space around it. Empty for one that only a text column would keep. */
  starts: Int32Array
  ends: Int32Array
}

export interface Circumstances {
  /** Whether quoted cells are a sheet's text cells. */
  isSheet?: boolean
  options: ColumnOptions
  /** From earlier chunks, to spare trying what is ruled out. */
  known: Evidence
  /** Whether an unquoted dot can only be a decimal mark. */
  dotIsDecimal: boolean
  /** As `TextFormat.quotesText`. A type that the user chose outweighs it. */
  quotesText?: boolean
  lineOf(entry: number): number
}

/** Tries every reading that is still open on every entry. */
export function examine(values: Values, circumstances: Circumstances): Examined {
  const { options, known } = circumstances
  const find = circumstances.quotesText && !options.readAs ? findExactContent : findContent
  const examined = find(values, MAX_EXAMPLES - known.examples.length > 0)
  if (examined.evidence.values === 0) return examined
  // Values that all fit one family fit no other.
  let settled = false
  for (const [, readings] of openReadings(options)) {
    let neutral: Parsed | undefined
    for (const reading of readings) {
      const ruledOut = settled || known.fits[reading]?.misfits === Infinity
      const result = neutral ?? (ruledOut ? undefined : tryReading(values, examined, reading, circumstances))
      examined.parsed[reading] = result
      examined.evidence.fits[reading] = result?.fit ?? RULED_OUT
      if (result?.fit.misfits === 0 && !(result.fit.traits & BY_CONVENTION)) neutral = result
    }
    settled ||= readings.some((reading) => examined.evidence.fits[reading]!.misfits === 0)
  }
  return examined
}

function findContent(values: Values, wantExamples: boolean): Examined {
  const { bytes, count, cells } = values
  const starts = zeros(Int32Array, count)
  const ends = zeros(Int32Array, count)
  const gaps: Evidence['gaps'] = {}
  const examples = new Set<string>()
  let filled = cells.count
  let blanks = 0
  let absent = 0
  for (let entry = 0; entry < count; entry++) {
    const length = values.lengths[entry]
    let start = length < 0 ? 0 : values.starts[entry]
    let end = length < 0 ? 0 : start + length
    while (start < end && isSpace(bytes[start])) start++
    while (start < end && isSpace(bytes[end - 1])) end--

    const marker =
      start < end && end - start <= 4 && MARKER_STARTS[bytes[start]]
        ? bytes.toString('latin1', start, end)
        : ''
    if (start < end && !(marker && MISSING_MARKERS.includes(marker))) {
      starts[entry] = start
      ends[entry] = end
      if (wantExamples && examples.size < MAX_EXAMPLES) examples.add(valueText(values, entry, EXAMPLE_BYTES))
      continue
    }
    const weight = cells.weightOf(entry)
    filled -= weight
    if (marker) gaps[marker] = (gaps[marker] ?? 0) + weight
    else if (length >= 0) blanks += weight
    // What the user called missing is no gap in the file.
    else if (cells.lengths[entry] === 0) absent += weight
  }
  const markers = Object.keys(gaps)
  if (blanks + absent > 0) gaps[''] = blanks + absent
  const evidence = { values: filled, blanks, markers, gaps, fits: {}, examples: [...examples] }
  return { evidence, parsed: {}, starts, ends }
}

/** Every text is a value as it stands, with its spaces, and also if it is empty or spells a marker. */
function findExactContent(values: Values, wantExamples: boolean): Examined {
  const { count, cells, quoted, lengths } = values
  const starts = zeros(Int32Array, count)
  const ends = zeros(Int32Array, count)
  const examples = new Set<string>()
  let filled = cells.count
  let absent = 0
  let quoting = 0
  for (let entry = 0; entry < count; entry++) {
    const length = lengths[entry]
    if (length < 0) {
      filled -= cells.weightOf(entry)
      if (cells.lengths[entry] === 0) absent += cells.weightOf(entry)
      continue
    }
    // An empty range would be no value, so empty text gets a byte of its length, which fits no reading.
    starts[entry] = values.starts[entry] - (length === 0 ? 1 : 0)
    ends[entry] = values.starts[entry] + length
    quoting |= quoted[entry] ? STRINGS : LITERALS
    if (wantExamples && examples.size < MAX_EXAMPLES) examples.add(valueText(values, entry, EXAMPLE_BYTES))
  }
  const gaps: Evidence['gaps'] = absent > 0 ? { '': absent } : {}
  const evidence = {
    values: filled,
    blanks: 0,
    markers: [],
    gaps,
    fits: {},
    examples: [...examples],
    quoting,
  }
  return { evidence, parsed: {}, starts, ends }
}

function hasDot(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (bytes[at] === DOT) return true
  return false
}

function textReader(
  { bytes, quoted }: Values,
  reading: Reading,
  { options, dotIsDecimal, quotesText }: Circumstances,
): (entry: number, start: number, end: number) => number {
  const parse = parserFor(reading, options)
  const forbidden = forbiddenTraits(options)
  const refuseBareDots = reading === ',' && dotIsDecimal && (quotesText || !options.decimalMark)
  if (quotesText && !options.readAs) {
    const needsQuotes = Number(reading === 'month-first' || reading === 'day-first')
    // A bare NaN is a float, with or without other numbers beside it.
    const granted = reading === '.' || reading === ',' ? FINITE : 0
    return (entry, start, end) =>
      quoted[entry] !== needsQuotes || (refuseBareDots && hasDot(bytes, start, end))
        ? MISFIT
        : parse(bytes, start, end) | granted
  }
  return (entry, start, end) => {
    const traits =
      refuseBareDots && !quoted[entry] && hasDot(bytes, start, end) ? MISFIT : parse(bytes, start, end)
    return traits & forbidden ? MISFIT : traits
  }
}

/** A sheet's text cell, such as `1,234` or `12E3`, does not become a number by a guess at how it was meant. */
const NEEDS_A_GUESS = /,|\..*\.|e\d/i

/** Gives the traits of an entry, from `start` to `end`, or `MISFIT`. Its value is left in `parsed`. */
export function entryReader(
  values: Values,
  reading: Reading,
  circumstances: Circumstances,
): ReturnType<typeof textReader> {
  const read = textReader(values, reading, circumstances)
  const { isSheet, options } = circumstances
  if (!isSheet || (reading !== '.' && reading !== ',')) return read
  const { bytes, quoted } = values
  const isChosen = Boolean(options.readAs ?? options.decimalMark)
  return (entry, start, end) => {
    // The dot of a number cell is a decimal mark, whichever is chosen for the text cells.
    const isRefused = quoted[entry]
      ? !isChosen && NEEDS_A_GUESS.test(bytes.toString('latin1', start, end))
      : reading === ',' && hasDot(bytes, start, end)
    return isRefused ? MISFIT : read(entry, start, end)
  }
}

function tryReading(
  values: Values,
  { starts, ends }: Examined,
  reading: Reading,
  circumstances: Circumstances,
): Parsed | undefined {
  const { options, known, lineOf } = circumstances
  const { count, cells } = values
  const read = entryReader(values, reading, circumstances)
  const traitsOf = unfilled(Int32Array, count)
  const present = zeros(Uint8Array, count)
  const numbers = unfilled(Float64Array, count)
  const nanoseconds = unfilled(Int32Array, count)
  const odd = new Map<string, number>()
  let hasMisfits = false
  let allTraits = 0
  let wholeDigits = 0
  let scale = 0
  parsed.fill(0)
  for (let entry = 0; entry < count; entry++) {
    const start = starts[entry]
    const end = ends[entry]
    if (start === end) continue
    const traits = (traitsOf[entry] = read(entry, start, end))
    if (traits === MISFIT) {
      hasMisfits = true
      if (odd.size > MAX_ODD_VALUES) continue
      const text = valueText(values, entry, MAX_SHOWN_BYTES)
      if (!odd.has(text)) odd.set(text, entry)
      if (odd.size > MAX_ODD_VALUES && !options.readAs) return undefined
      continue
    }
    present[entry] = 1
    numbers[entry] = parsed[VALUE]
    nanoseconds[entry] = parsed[NANOSECONDS]
    allTraits |= traits
    wholeDigits = Math.max(wholeDigits, parsed[WHOLE_DIGITS])
    scale = Math.max(scale, parsed[SCALE])
  }
  let misfits = 0
  for (let entry = 0; hasMisfits && entry < count; entry++) {
    if (starts[entry] < ends[entry] && !present[entry]) misfits += cells.weightOf(entry)
  }
  // Finding a line means counting up to it, and an earlier chunk's line would win anyway.
  const isKnown = (value: string): boolean =>
    known.fits[reading]?.odd.some((other) => other.value === value) ?? false
  const oddValues = [...odd]
    .slice(0, MAX_ODD_VALUES)
    .map(([value, entry]) => ({ value, line: isKnown(value) ? 0 : lineOf(entry) }))
  return {
    fit: { misfits, odd: oddValues, traits: allTraits, wholeDigits, scale },
    present,
    traits: traitsOf,
    numbers,
    nanoseconds,
  }
}
