import type { ColumnType } from '../../contract/columns.ts'
import type { ColumnOptions } from '../../contract/recipe.ts'
import { unfilled, zeros } from './arena.ts'
import type { Decision } from './decide.ts'
import type { Examined, Parsed } from './examine.ts'
import { plainSpelling, unscaled } from './numbers.ts'
import { parserFor, withoutUnit } from './readings.ts'
import { inRuns } from './runs.ts'
import { SECONDS_PER_DAY } from './times.ts'
import { parsed as lastParsed, VALUE } from './traits.ts'
import type { Values } from './values.ts'

/** A column's entries in its type, as Parquet counts them: days, microseconds, a decimal's digits. */
export interface Typed {
  /** 1 where the entry is not missing. */
  present: Uint8Array
  /** Null for text. For a type other than float, a number that is not a safe integer stands for `exact(entry)`. */
  numbers: Float64Array | null
  exact(entry: number): bigint
  /** Where it is set, such a number is nearly right, and this has its low 32 bits. That spares the bigint. */
  lowBits?: Int32Array
}

export function unitsPerSecond(type: ColumnType): number {
  return type.nanoseconds ? 1e9 : 1e6
}

const noExactValue = (): bigint => 0n

function markPresent(lengths: Int32Array, present: Uint8Array): void {
  present.fill(1)
  for (let entry = lengths.indexOf(-1); entry >= 0 && entry < lengths.length; entry++)
    present[entry] = ~lengths[entry] >>> 31
}

interface Counting {
  parsed: Parsed
  perSecond: number
  units: Float64Array
  lowBits: Int32Array
}

function countUnits(
  { parsed: { numbers, finer }, perSecond, units, lowBits }: Counting,
  from: number,
  to: number,
): void {
  const perUnit = 1e9 / perSecond
  for (let entry = from; entry < to; entry++) {
    const fraction = finer[entry] / perUnit
    units[entry] = numbers[entry] * perSecond + fraction
    lowBits[entry] = Math.imul(numbers[entry], perSecond) + (fraction | 0)
  }
}

export function typeEntries(
  values: Values,
  examined: Examined,
  { type, reading }: Decision,
  options: ColumnOptions,
): Typed {
  const parsed = reading && examined.parsed[reading]
  if (!parsed) {
    const present = zeros(Uint8Array, values.count)
    if (type.kind === 'text') markPresent(values.lengths, present)
    return { present, numbers: null, exact: noExactValue }
  }
  const { present, numbers, finer } = parsed
  if (type.kind === 'date') {
    // In case the column also held times, its dates were read as the instants at which they start in the zone.
    const reread = options.timeZone && parserFor(reading, { ...options, timeZone: undefined })
    const days = numbers.map((seconds, entry) => {
      if (!reread || !present[entry]) return seconds / SECONDS_PER_DAY
      reread(values.bytes, examined.starts[entry], examined.ends[entry])
      return lastParsed[VALUE] / SECONDS_PER_DAY
    })
    return { present, numbers: days, exact: noExactValue }
  }
  if (type.kind === 'timestamp' || type.kind === 'instant') {
    const perSecond = unitsPerSecond(type)
    const perUnit = 1e9 / perSecond
    const exact = (entry: number): bigint =>
      BigInt(numbers[entry]) * BigInt(perSecond) + BigInt(finer[entry] / perUnit)
    const [units, lowBits] = [unfilled(Float64Array, values.count), unfilled(Int32Array, values.count)]
    inRuns(values.count, countUnits, { parsed, perSecond, units, lowBits })
    return { present, numbers: units, exact, lowBits }
  }
  const exact = (entry: number): bigint => {
    const [start, end] = [examined.starts[entry], examined.ends[entry]]
    const text =
      options.readAs === 'amount' ? withoutUnit(values.bytes, start, end) : values.bytes.subarray(start, end)
    return unscaled(plainSpelling(text, 0, text.length, reading.charCodeAt(0)), type.scale ?? 0)
  }
  if (type.scale) return { present, numbers: unfilled(Float64Array, numbers.length).fill(NaN), exact }
  return { present, numbers, exact, lowBits: type.kind === 'integer' ? finer : undefined }
}
