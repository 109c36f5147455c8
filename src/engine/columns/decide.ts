import { type ColumnType, isTemporal } from '../../contract/columns.ts'
import type { ColumnOptions } from '../../contract/recipe.ts'
import type { EffectiveOptions } from './effective.ts'
import { SHORT_DECIMAL_DIGITS } from '../vectors/vector.ts'
import { type Evidence, type Fit, LITERALS, placeOf, STRINGS } from './evidence.ts'
import { MAX_DECIMAL_DIGITS } from './numbers.ts'
import { type Family, openReadings, type Reading } from './readings.ts'
import {
  BEYOND_FLOAT,
  BEYOND_INT64,
  BEYOND_NANOSECONDS,
  BY_CONVENTION,
  FINITE,
  HAS_CLOCK,
  NOT_FINITE,
  POINTED,
  SUB_MICROSECOND,
  UNZONED,
  ZONED,
} from './traits.ts'

export interface Decision {
  type: ColumnType
  reason: string
  /** How the text becomes the type. Absent for text and empty columns. */
  reading?: Reading
  /** Set when the column is text only because both readings of this family fit it. */
  doubt?: Family
}

export const FAMILY_NOUNS: Record<Family, string> = { number: 'number', time: 'date', boolean: 'boolean' }

const CONVENTIONS: Partial<Record<Reading, string>> = {
  ',': ' A comma is the decimal mark.',
  'month-first': ' The month comes first.',
  'day-first': ' The day comes first.',
}

function text(reason: string): Decision {
  return { type: { kind: 'text' }, reason }
}

function numberType({ traits, wholeDigits, scale }: Fit, { readAs }: ColumnOptions): Decision {
  if (readAs === 'integer' || readAs === 'float') return { type: { kind: readAs }, reason: '' }
  if (readAs !== 'decimal') {
    if (!(traits & FINITE)) return text('No value is a finite number.')
    if (!(traits & (POINTED | BEYOND_INT64)))
      return { type: { kind: 'integer' }, reason: 'Every value is a whole number.' }
    if (!(traits & BEYOND_FLOAT))
      return { type: { kind: 'float' }, reason: 'Every value is a number that a float keeps.' }
  }
  if (traits & NOT_FINITE || wholeDigits + scale > MAX_DECIMAL_DIGITS) {
    return text(
      `Neither a float nor a decimal of ${MAX_DECIMAL_DIGITS} digits would keep all of these numbers.`,
    )
  }
  const precision =
    Math.max(1, wholeDigits) + scale <= SHORT_DECIMAL_DIGITS ? SHORT_DECIMAL_DIGITS : MAX_DECIMAL_DIGITS
  return {
    type: { kind: 'decimal', precision, scale },
    reason: 'Every value is a number, and some have more digits than a float keeps.',
  }
}

function timeType({ traits }: Fit, { readAs, isImplied }: EffectiveOptions): Decision {
  if (readAs === 'date' || ((!readAs || isImplied) && !(traits & HAS_CLOCK)))
    return { type: { kind: 'date' }, reason: 'Every value is a date.' }
  if (traits & ZONED && traits & UNZONED)
    return text('Some of these times have an offset and some have none, so they cannot be compared.')
  if (traits & SUB_MICROSECOND && traits & BEYOND_NANOSECONDS)
    return text('No timestamp spans these years in nanoseconds.')
  const fine = traits & SUB_MICROSECOND ? { nanoseconds: true } : {}
  return traits & ZONED
    ? { type: { kind: 'instant', ...fine }, reason: 'Every value is a time with an offset.' }
    : { type: { kind: 'timestamp', ...fine }, reason: 'Every value is a date and time with no offset.' }
}

const TYPERS: Record<Family, (fit: Fit, options: ColumnOptions) => Decision> = {
  number: numberType,
  time: timeType,
  boolean: () => ({ type: { kind: 'boolean' }, reason: 'Every value is true or false.' }),
}

const NO_VALUES: Fit = { misfits: 0, odd: [], traits: 0, wholeDigits: 0, scale: 0 }
const CHOSEN = 'You chose this type.'

function whyChosen({ dateFormat, timeZone, isImplied }: EffectiveOptions, { kind }: ColumnType): string {
  if (!isTemporal({ kind })) return CHOSEN
  const sentences = [
    !isImplied && CHOSEN,
    dateFormat && `It is read with the format ${dateFormat}.`,
    timeZone &&
      (kind === 'instant' ? `Times with no offset are in ${timeZone}.` : 'A date has no time zone.'),
  ]
  return sentences.filter(Boolean).join(' ')
}

const ADDRESS = /^\s*(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.(?=\d)|\s*$)){4}$/

/** `192.168.100.200` would also pass for a number with its thousands marked. */
function areAddresses({ examples }: Evidence): boolean {
  return examples.length > 0 && examples.every((example) => ADDRESS.test(example))
}

/** The narrowest type that changes no value. An override takes the first reading that its options leave open. */
export function decide(evidence: Evidence, options: EffectiveOptions): Decision {
  if (options.readAs === 'text') return text(CHOSEN)
  if (evidence.values === 0 && (!options.readAs || options.isImplied)) {
    if (evidence.blanks > 0 && evidence.markers.length === 0 && !options.readAs)
      return text('Every value is empty text.')
    return { type: { kind: 'empty' }, reason: 'Every value is missing, so there is no type yet.' }
  }
  if (!options.readAs && !options.decimalMark && areAddresses(evidence))
    return text('The values look like IP addresses.')
  for (const [family, readings] of openReadings(options)) {
    const fitting = readings.filter((reading) => options.readAs || evidence.fits[reading]?.misfits === 0)
    if (fitting.length === 0) continue
    const [reading] = fitting
    const fit = evidence.fits[reading] ?? NO_VALUES
    const byConvention = fit.traits & BY_CONVENTION
    if (byConvention && fitting.length > 1 && !options.readAs) {
      return { ...text(`Every value can be read as a ${FAMILY_NOUNS[family]} in two ways.`), doubt: family }
    }
    const { type, reason } = TYPERS[family](fit, options)
    if (type.kind === 'text') return { type, reason }
    return {
      type,
      reading,
      reason:
        (options.readAs ? whyChosen(options, type) : reason) + ((byConvention && CONVENTIONS[reading]) || ''),
    }
  }
  return text(whyText(evidence))
}

/** The reading that most of a text column's values fit, if only a few different ones do not. */
export function nearMiss(
  { fits, values }: Evidence,
  options: ColumnOptions,
): { family: Family; fit: Fit } | undefined {
  return openReadings(options)
    .flatMap(([family, readings]) => readings.map((reading) => ({ family, fit: fits[reading] ?? NO_VALUES })))
    .filter(({ fit }) => fit.misfits > 0 && fit.misfits * 2 <= values)
    .sort((a, b) => a.fit.misfits - b.fit.misfits)[0]
}

export function looksLikeCode(value: string): boolean {
  return /^\s*([+0]\d+|\d{2,}e\d+)\s*$/i.test(value)
}

function whyText(evidence: Evidence): string {
  if (evidence.quoting && !nearMiss(evidence, {})) {
    return evidence.quoting === STRINGS
      ? 'Every value is a string.'
      : `The values are of several kinds, so each is kept as it is written${evidence.quoting === LITERALS ? '' : ', without its quotes'}.`
  }
  const code = [...evidence.examples, ...(evidence.fits['.']?.odd ?? []).map(({ value }) => value)].find(
    looksLikeCode,
  )
  if (code && !evidence.quoting)
    return `As a number, “${code}” would lose ${/e/i.test(code) ? 'its letter' : 'its first character'}.`
  const near = nearMiss(evidence, {})
  if (!near) return 'The values are not all numbers, all dates or all true and false.'
  const [odd] = near.fit.odd
  return `“${odd.value}” on ${placeOf(odd)} is not a ${FAMILY_NOUNS[near.family]}.`
}
