import type { ColumnOptions } from '../../contract/recipe.ts'
import { unfilled, zeros } from './arena.ts'
import type { Cells } from './cells.ts'
import { type Content, findContent, findExactContent } from './content.ts'
import { type Evidence, type Fit, MAX_EXAMPLES, MAX_ODD_VALUES, RULED_OUT } from './evidence.ts'
import { DOT } from './numbers.ts'
import { forbiddenTraits, openReadings, parserFor, type Reading, takesUsual } from './readings.ts'
import { RUN } from './runs.ts'
import { BY_CONVENTION, FINITE, MISFIT, NANOSECONDS, parsed, SCALE, VALUE, WHOLE_DIGITS } from './traits.ts'
import { UNUSUAL, usualNumber, usualTime } from './usual.ts'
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

/** Tries every reading that is still open on every entry. */
export function examine(values: Values, circumstances: Circumstances): Examined {
  const { options, known } = circumstances
  const find = circumstances.quotesText && !options.readAs ? findExactContent : findContent
  const examined = find(values, MAX_EXAMPLES - known.examples.length > 0)
  if (examined.evidence.values === 0) return examined
  if (circumstances.isSheet) examined.evidence.isSheet = true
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

type Run = Content & Omit<Parsed, 'fit'>

/** Of the entries that fit so far: all their traits, their most whole digits, and their greatest scale. */
const summary = new Int32Array(3)

/** When an entry may take the quick way. */
interface Usual {
  isTime: boolean
  forbidden: number
  /** The mark in `Values.quoted` that makes a misfit, or -1. */
  refusedQuoting: number
}

function usualWay(reading: Reading, { options, quotesText }: Circumstances): Usual | null {
  if (!takesUsual(reading, options)) return null
  const isTime = reading !== '.'
  const refusedQuoting = quotesText && !options.readAs ? Number(!isTime) : -1
  return { isTime, forbidden: forbiddenTraits(options), refusedQuoting }
}

/** Gives the first entry that does not fit, or `stop`. */
function readFitting(
  read: ReturnType<typeof textReader>,
  usual: Usual | null,
  { view, quoted }: Values,
  run: Run,
  from: number,
  stop: number,
): number {
  const { starts, ends, present, traits: traitsOf, numbers, finer } = run
  for (let entry = from; entry < stop; entry++) {
    const start = starts[entry]
    const end = ends[entry]
    if (start === end) continue
    let traits = UNUSUAL
    if (usual !== null && quoted[entry] !== usual.refusedQuoting) {
      traits = usual.isTime ? usualTime(view, start, end) : usualNumber(view, start, end)
      if (traits & usual.forbidden) traits = UNUSUAL
    }
    if (traits === UNUSUAL) traits = read(entry, start, end)
    traitsOf[entry] = traits
    if (traits === MISFIT) return entry
    present[entry] = 1
    numbers[entry] = parsed[VALUE]
    finer[entry] = parsed[NANOSECONDS]
    summary[0] |= traits
    summary[1] = Math.max(summary[1], parsed[WHOLE_DIGITS] | 0)
    summary[2] = Math.max(summary[2], parsed[SCALE] | 0)
  }
  return stop
}

function countMisfits(cells: Cells, { starts, ends, present }: Run): number {
  let misfits = 0
  for (let entry = 0; entry < present.length; entry++)
    if (starts[entry] < ends[entry] && !present[entry]) misfits += cells.weightOf(entry)
  return misfits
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
  const usual = usualWay(reading, circumstances)
  const traitsOf = unfilled(Int32Array, count)
  const present = zeros(Uint8Array, count)
  const numbers = unfilled(Float64Array, count)
  const finer = unfilled(Int32Array, count)
  const odd = new Map<string, number>()
  const run = { starts, ends, present, traits: traitsOf, numbers, finer }
  parsed.fill(0)
  summary.fill(0)
  for (let entry = 0; entry < count;) {
    const stop = Math.min(count, entry + RUN)
    if (!values.joined && odd.size === 0) touch(values.bytes, starts, entry, stop)
    entry = readFitting(read, usual, values, run, entry, stop)
    if (entry === stop) continue
    if (odd.size <= MAX_ODD_VALUES) {
      const text = valueText(values, entry, MAX_SHOWN_BYTES)
      if (!odd.has(text)) odd.set(text, entry)
      if (odd.size > MAX_ODD_VALUES && !options.readAs) return undefined
    }
    entry++
  }
  const [allTraits, wholeDigits, scale] = summary
  const misfits = odd.size > 0 ? countMisfits(cells, run) : 0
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
    finer,
  }
}
