import type { ColumnOptions, ReadAs } from '../../contract/recipe.ts'
import { numberInAmount } from './amounts.ts'
import { compileDateFormat } from './date-format.ts'
import { COMMA, DOT, parseNumber, plainSpelling, unscaled } from './numbers.ts'
import { parseTime } from './times.ts'
import {
  BEYOND_DECIMAL,
  BEYOND_FLOAT,
  BEYOND_INT64,
  BY_CONVENTION,
  CODE_LIKE,
  FRACTIONAL,
  HAS_CLOCK,
  MISFIT,
  NANOSECONDS,
  NOT_FINITE,
  parsed,
  type Parser,
  PAST_MIDNIGHT,
  SCALE,
  SUB_MICROSECOND,
  VALUE,
  ZONED,
} from './traits.ts'
import { inZone } from './zones.ts'

/** The ways to read text as something else. Those after the first of a family differ from it only by convention. */
const FAMILIES = {
  boolean: ['boolean'],
  number: ['.', ','],
  time: ['month-first', 'day-first'],
} as const
export type Family = keyof typeof FAMILIES
export type Reading = (typeof FAMILIES)[Family][number]

/** For each override: its family, and the traits that make a value a misfit. */
const OVERRIDES: Record<Exclude<ReadAs, 'text'>, [Family, number]> = {
  boolean: ['boolean', 0],
  integer: ['number', FRACTIONAL | BEYOND_INT64 | NOT_FINITE],
  float: ['number', BEYOND_FLOAT],
  decimal: ['number', BEYOND_DECIMAL | NOT_FINITE],
  amount: ['number', BEYOND_DECIMAL | NOT_FINITE],
  date: ['time', PAST_MIDNIGHT | ZONED],
  timestamp: ['time', 0],
  'unix-seconds': ['time', 0],
  'unix-milliseconds': ['time', 0],
}

/** The readings that a column's options leave open, by family. */
export function openReadings({
  readAs,
  decimalMark,
  dateOrder,
  dateFormat,
}: ColumnOptions): [Family, readonly Reading[]][] {
  const all: [Family, readonly Reading[]][] = [
    ['number', decimalMark ? [decimalMark] : FAMILIES.number],
    // A format spells out the order, so either reading stands for it.
    ['time', dateOrder || dateFormat ? [dateOrder ?? 'month-first'] : FAMILIES.time],
    ['boolean', FAMILIES.boolean],
  ]
  return readAs ? all.filter(([family]) => readAs !== 'text' && family === OVERRIDES[readAs][0]) : all
}

export function forbiddenTraits({ readAs }: ColumnOptions): number {
  return readAs && readAs !== 'text' ? OVERRIDES[readAs][1] : CODE_LIKE
}

const [TRUE, FALS] = ['true', 'fals'].map((word) => Buffer.from(word).readInt32LE())
const LOWER_CASE = 0x20202020

function parseBoolean(bytes: Buffer, start: number, end: number): number {
  const word = end - start < 4 ? 0 : bytes.readInt32LE(start) | LOWER_CASE
  parsed[VALUE] = word === TRUE ? 1 : 0
  const isFalse = word === FALS && end - start === 5 && (bytes[end - 1] | 0x20) === 0x65
  return isFalse || (word === TRUE && end - start === 4) ? 0 : MISFIT
}

/** Once the user has called a column boolean, its other usual spellings fit too. */
function parseAnyBoolean(bytes: Buffer, start: number, end: number): number {
  const match =
    end - start <= 5 && /^(?:(true|t|yes|y|1)|false|f|no|n|0)$/i.exec(bytes.toString('latin1', start, end))
  parsed[VALUE] = match && match[1] ? 1 : 0
  return match ? 0 : MISFIT
}

const PARSERS: Record<Reading, Parser> = {
  boolean: parseBoolean,
  '.': (bytes, start, end) => parseNumber(bytes, start, end, DOT),
  ',': (bytes, start, end) => parseNumber(bytes, start, end, COMMA),
  'month-first': (bytes, start, end) => parseTime(bytes, start, end, true),
  'day-first': (bytes, start, end) => parseTime(bytes, start, end, false),
}

/** Up to the year 2255, so that every value also fits a column of nanoseconds. */
const LATEST_UNIX_SECOND = 9e9

function unixParser(digitsToNanoseconds: number): Parser {
  return (bytes, start, end) => {
    const traits = parseNumber(bytes, start, end, DOT)
    const seconds = parsed[VALUE] / 10 ** (9 - digitsToNanoseconds)
    if (traits === MISFIT || !(Math.abs(seconds) < LATEST_UNIX_SECOND) || parsed[SCALE] > digitsToNanoseconds)
      return MISFIT
    const total = unscaled(plainSpelling(bytes, start, end, DOT), digitsToNanoseconds)
    parsed[VALUE] = Number(total / 1_000_000_000n)
    parsed[NANOSECONDS] = Number(total % 1_000_000_000n)
    return HAS_CLOCK | ZONED | (total % 1000n ? SUB_MICROSECOND : 0)
  }
}

/** The text without its currency or percent sign. */
export function withoutUnit(bytes: Buffer, start: number, end: number): Buffer {
  const text = bytes.toString('utf8', start, end)
  return Buffer.from(numberInAmount(text) ?? text)
}

export function parserFor(reading: Reading, { readAs, dateFormat, timeZone }: ColumnOptions): Parser {
  if (readAs === 'date' || readAs === 'timestamp') {
    const parse = dateFormat ? compileDateFormat(dateFormat) : PARSERS[reading]
    return timeZone && readAs === 'timestamp' ? inZone(parse, timeZone) : parse
  }
  if (readAs === 'unix-seconds') return unixParser(9)
  if (readAs === 'unix-milliseconds') return unixParser(6)
  if (readAs === 'boolean') return parseAnyBoolean
  if (readAs !== 'amount') return PARSERS[reading]
  return (bytes, start, end) => {
    const number = withoutUnit(bytes, start, end)
    return PARSERS[reading](number, 0, number.length)
  }
}

/** Whether the reading takes the spellings that programs write as `usual.ts` does. */
export function takesUsual(reading: Reading, options: ColumnOptions): boolean {
  return reading !== 'boolean' && reading !== ',' && parserFor(reading, options) === PARSERS[reading]
}

/** Says so if a column's odd values are of its own family, only written by the other convention. No fix is safe then. */
export function mixedConventions(name: string, family: Family, odd: string[]): string | undefined {
  const readsOtherwise = (value: string): boolean => {
    const bytes = Buffer.from(value.trim())
    return FAMILIES[family].some((reading) => {
      const traits = PARSERS[reading](bytes, 0, bytes.length)
      return traits !== MISFIT && traits & BY_CONVENTION
    })
  }
  if (family === 'boolean' || !odd.every(readsOtherwise)) return undefined
  const clash =
    family === 'number'
      ? 'a dot is the decimal mark in some values, and a comma in others'
      : 'the month comes first in some dates, and the day in others'
  return `${name} is kept as text, because ${clash}.`
}
