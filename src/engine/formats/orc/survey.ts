import type { DataType } from '../../../contract/data-type.ts'
import type { Notice } from '../../../contract/dataset.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { SECONDS_PER_DAY } from '../../columns/times.ts'
import { FIRST_GREGORIAN_DAY } from './calendar.ts'
import { EPOCH_SECONDS } from './messages.ts'
import { storedText, readDigits } from './read-decimals.ts'
import { someRun } from './read-integers.ts'
import { nanosAt } from './read-timestamps.ts'
import { numberAt } from './runs.ts'
import { allColumns, type Column, isTimestamp, MAX_DIGITS } from './schema.ts'
import { StripeStreams } from './stripe.ts'
import type { Tail } from './tail.ts'
import { isUtc } from './writer-zone.ts'

// A few types are not settled by the schema. Only the streams that settle them are read.

/** Whether the test holds for any stripe. */
type SomeStripe = (test: (stripe: StripeStreams) => boolean) => boolean

const NANOSECOND_RANGE = 2 ** 63 / 1e9

function hasNanoseconds(words: Int32Array, count: number): boolean {
  for (let at = 0; at < 2 * count; at += 2)
    if ((words[at] & 7) < 2 && nanosAt(words, at) % 1000 !== 0) return true
  return false
}

function timestampType(column: Column, someStripe: SomeStripe): DataType {
  if (!someStripe((stripe) => someRun(stripe.integers(column, 'secondary', false), hasNanoseconds)))
    return { ...column.leaf, unit: 'us' } as DataType
  const isFarOff = someStripe((stripe) => {
    // The writer's zone moves a value by less than a day.
    const range = NANOSECOND_RANGE - (isUtc(stripe.zone) ? 0 : SECONDS_PER_DAY)
    return someRun(stripe.integers(column, 'data', true), (words, count) => {
      for (let at = 0; at < 2 * count; at += 2)
        if (Math.abs(numberAt(words, at) + EPOCH_SECONDS) > range) return true
      return false
    })
  })
  return isFarOff ? { kind: 'text' } : column.leaf
}

function decimalType(column: Column, someStripe: SomeStripe): DataType {
  let [wholeDigits, scale] = [0, 0]
  const isTooLong = someStripe((stripe) => {
    const input = stripe.input(column, 'data')
    return someRun(stripe.integers(column, 'secondary', true), (scales, count) => {
      for (let at = 0; at < 2 * count; at += 2) {
        const [whole, fraction = ''] = storedText(readDigits(input, scales[at]), scales[at]).split('.')
        wholeDigits = Math.max(wholeDigits, whole.replace(/^-?0?/, '').length)
        scale = Math.max(scale, fraction.length)
      }
      return wholeDigits + scale > MAX_DIGITS
    })
  })
  return isTooLong ? { kind: 'text' } : { kind: 'decimal', precision: MAX_DIGITS, scale }
}

/** Settles a column's type, and tells what a user would wonder about. */
function* settle(column: Column, tail: Tail, someStripe: SomeStripe): Generator<[Notice['level'], string]> {
  const { footer, traits } = tail
  if (column.isOpen) column.leaf = (isTimestamp(column) ? timestampType : decimalType)(column, someStripe)
  if (column.isOpen && column.leaf.kind === 'text')
    yield isTimestamp(column)
      ? [
          'warning',
          'has both nanoseconds and years outside 1678 to 2261. No timestamp holds both, so it is read as text.',
        ]
      : ['info', `needs more than ${MAX_DIGITS} digits, so it is read as text.`]
  if (column.kind === 'map') {
    const [key] = column.children
    const hasNull = footer.statistics[key.id]?.hasNull
    column.hasMissingKeys =
      hasNull === undefined ? someStripe((stripe) => stripe.has(key, 'present')) : hasNull > 0
    if (column.hasMissingKeys)
      yield ['info', 'is a map with missing keys, so it is read as a list of keys and values.']
  }
  if (column.kind === 'uniontype')
    yield [
      'info',
      'is a union. It is read with a field for each of its types, and “tag” counts from 0 to the one in use.',
    ]
  if (column.kind === 'timestamp' && tail.stripes.length > 0 && !someStripe(({ zone }) => zone !== undefined))
    yield [
      'warning',
      'was written without its time zone. If the writer’s clock kept summer time, times in part of the year are an hour off.',
    ]
  const { dates, timestamps } = footer.statistics[column.id] ?? {}
  const firstDay = Number(dates?.min ?? 0) + Number(timestamps?.min ?? 0) / 1000 / SECONDS_PER_DAY
  if (traits.isJulian && firstDay < FIRST_GREGORIAN_DAY)
    yield [
      'info',
      'has dates before October 1582, in the Julian calendar. They keep their year, month and day, but a 29 February that today’s calendar lacks becomes 1 March.',
    ]
  if (footer.encryption?.variants.some(({ root }) => root === column.id))
    yield [
      'warning',
      'is encrypted. These are the masked values that the file holds for readers without its key.',
    ]
}

/** Completes the types of the tail's columns. */
export function survey(file: SeekableFile, tail: Tail): Notice[] {
  const opened: StripeStreams[] = []
  const columns = allColumns(tail.root)
  const surveyed = new Set(
    columns.flatMap(({ id, isOpen, kind, children }) =>
      isOpen ? [id] : kind === 'map' ? [children[0].id] : [],
    ),
  )
  return columns.flatMap((column) => {
    const someStripe: SomeStripe = (test) =>
      tail.stripes.some((place, index) => {
        const stripe = (opened[index] ??= new StripeStreams(file, tail.traits, place))
        const holds = stripe.within(column, () => test(stripe))
        stripe.keepOnly(surveyed)
        return holds
      })
    return Array.from(settle(column, tail, someStripe), ([level, fact]) => ({
      level,
      column: column.path[0],
      message: `“${column.path.join('.')}” ${fact}`,
    }))
  })
}
