import type { ColumnOptions } from '../../contract/recipe.ts'
import { lesser } from '../text/search.ts'
import { unfilled, zeros } from './arena.ts'
import type { Cells } from './cells.ts'
import { Content } from './content.ts'
import { type Evidence, type Fit, MAX_EXAMPLES, MAX_ODD_VALUES, RULED_OUT } from './evidence.ts'
import { DOT } from './numbers.ts'
import { forbiddenTraits, openReadings, parserFor, type Reading, takesUsual } from './readings.ts'
import { RUN } from './runs.ts'
import { BY_CONVENTION, FINITE, MISFIT, NANOSECONDS, parsed, SCALE, VALUE, WHOLE_DIGITS } from './traits.ts'
import { endsInExponent, usualNumbers } from './usual-numbers.ts'
import { usualTimes } from './usual-times.ts'
import { type Readout, UNUSUAL } from './usual.ts'
import { touch, type Values, valueText } from './values.ts'

const MAX_SHOWN_BYTES = 1000

/** A column's entries under one reading. */
export interface Parsed {
  fit: Fit
  /** 1 where the entry has a value under this reading. */
  present: Uint8Array
  /** Of each entry that is not blank, or `MISFIT`. */
  traits: Int32Array
  numbers: Float64Array
  /** What `numbers` lacks: a time's nanoseconds, or the low bits of a long whole number. */
  finer: Int32Array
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

const isRuledOut = (known: Evidence, reading: Reading): boolean => known.fits[reading]?.misfits === Infinity

export function isSurelyText(known: Evidence): boolean {
  return openReadings({}).every(([, readings]) => readings.every((reading) => isRuledOut(known, reading)))
}

/** Tries every reading that is still open on every entry. */
export function examine(values: Values, circumstances: Circumstances): Examined {
  const { options, known } = circumstances
  const content = new Content(values, Boolean(circumstances.quotesText && !options.readAs))
  const parsed: Examined['parsed'] = {}
  const fits: Evidence['fits'] = {}
  // Values that all fit one family fit no other.
  let settled = false
  for (const [, readings] of openReadings(options)) {
    let neutral: Parsed | undefined
    for (const reading of readings) {
      const ruledOut = settled || isRuledOut(known, reading)
      const result = neutral ?? (ruledOut ? undefined : tryReading(content, reading, circumstances))
      parsed[reading] = result
      fits[reading] = result?.fit ?? RULED_OUT
      if (result?.fit.misfits === 0 && !(result.fit.traits & BY_CONVENTION)) neutral = result
    }
    settled ||= readings.some((reading) => fits[reading]!.misfits === 0)
  }
  const { starts, ends } = content
  const evidence = content.evidence(known.examples.length < MAX_EXAMPLES)
  if (evidence.values === 0) return { evidence, parsed: {}, starts, ends }
  evidence.fits = fits
  if (circumstances.isSheet) evidence.isSheet = true
  return { evidence, parsed, starts, ends }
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

/** Takes the entries that are marked `UNUSUAL`. Gives the first that does not fit, or `stop`. */
function readUnusual(
  read: ReturnType<typeof textReader>,
  readout: Readout,
  from: number,
  stop: number,
): number {
  const { starts, ends, present, traits, numbers, finer } = readout
  for (let entry = from; entry < stop; entry++) {
    if (starts[entry] === ends[entry] || traits[entry] !== UNUSUAL) continue
    const found = (traits[entry] = read(entry, starts[entry], ends[entry]))
    if (found === MISFIT) return entry
    present[entry] = 1
    numbers[entry] = parsed[VALUE]
    finer[entry] = parsed[NANOSECONDS]
    readout.allTraits |= found
    readout.hasExponents ||= endsInExponent(readout.text, starts[entry], ends[entry])
    readout.wholeDigits = Math.max(readout.wholeDigits, parsed[WHOLE_DIGITS] | 0)
    readout.scale = Math.max(readout.scale, parsed[SCALE] | 0)
  }
  return stop
}

function countMisfits(cells: Cells, { starts, ends, present }: Readout): number {
  let misfits = 0
  for (let entry = 0; entry < present.length; entry++)
    if (starts[entry] < ends[entry] && !present[entry]) misfits += cells.weightOf(entry)
  return misfits
}

function readoutFor(
  { values, starts, ends }: Content,
  reading: Reading,
  { options, quotesText }: Circumstances,
): Readout {
  const { view, quoted, count } = values
  return {
    text: view,
    starts,
    ends,
    quoted,
    refusedQuoting: quotesText && !options.readAs ? Number(reading === '.') : -1,
    forbidden: forbiddenTraits(options),
    hasExponents: false,
    present: zeros(Uint8Array, count),
    traits: unfilled(Int32Array, count),
    numbers: unfilled(Float64Array, count),
    finer: unfilled(Int32Array, count),
    allTraits: 0,
    wholeDigits: 0,
    scale: 0,
  }
}

function tryReading(content: Content, reading: Reading, circumstances: Circumstances): Parsed | undefined {
  const { options, known, lineOf } = circumstances
  const { values } = content
  const read = entryReader(values, reading, circumstances)
  const readUsual = takesUsual(reading, options) && (reading === '.' ? usualNumbers : usualTimes)
  const readout = readoutFor(content, reading, circumstances)
  const odd = new Map<string, number>()
  parsed.fill(0)
  for (let from = 0; from < values.count; from += RUN) {
    const to = lesser(from + RUN, values.count)
    if (!values.joined) touch(values.bytes, values.starts, from, to)
    content.markUpTo(to)
    if (!readUsual) readout.traits.fill(UNUSUAL, from, to)
    else if (readUsual(readout, from, to)) continue
    for (let entry = from; (entry = readUnusual(read, readout, entry, to)) < to; entry++) {
      if (odd.size > MAX_ODD_VALUES) continue
      const text = valueText(values, entry, MAX_SHOWN_BYTES)
      if (!odd.has(text)) odd.set(text, entry)
      if (odd.size > MAX_ODD_VALUES && !options.readAs) return undefined
    }
  }
  const { present, traits, numbers, finer, allTraits, wholeDigits, scale } = readout
  const misfits = odd.size > 0 ? countMisfits(values.cells, readout) : 0
  // Finding a line means counting up to it, and an earlier chunk's line would win anyway.
  const isKnown = (value: string): boolean =>
    known.fits[reading]?.odd.some((other) => other.value === value) ?? false
  const oddValues = [...odd]
    .slice(0, MAX_ODD_VALUES)
    .map(([value, entry]) => ({ value, line: isKnown(value) ? 0 : lineOf(entry) }))
  return {
    fit: { misfits, odd: oddValues, traits: allTraits, wholeDigits, scale },
    present,
    traits,
    numbers,
    finer,
  }
}
