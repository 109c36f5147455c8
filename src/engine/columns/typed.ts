import type { ColumnType } from '../../contract/columns.ts'
import type { ColumnOptions } from '../../contract/recipe.ts'
import { unfilled, zeros } from './arena.ts'
import type { Decision } from './decide.ts'
import { readDecimal } from './decimals.ts'
import type { Examined, Parsed } from './examine.ts'
import { parserFor, withoutUnit } from './readings.ts'
import { inRuns } from './runs.ts'
import { SECONDS_PER_DAY } from './times.ts'
import { parsed as lastParsed, VALUE } from './traits.ts'
import type { Values } from './values.ts'

/** A column's entries in its type, as Parquet counts them: days, microseconds, a decimal's digits. */
export interface Typed {
  /** 1 where the entry is not missing. */
  present: Uint8Array
  /** Null for text. A decimal's are NaN, unless it is whole. */
  numbers: Float64Array | null
  /** For integers and times. A number that is not a safe integer is nearly right, and this has its low 32 bits. */
  lowBits?: Int32Array
  /** For decimals. Leaves an entry's digits in `DECIMAL_WORDS`. */
  readWords?(entry: number): void
}

export function unitsPerSecond(type: ColumnType): number {
  return type.nanoseconds ? 1e9 : 1e6
}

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
    return { present, numbers: null }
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
    return { present, numbers: days }
  }
  if (type.kind === 'timestamp' || type.kind === 'instant') {
    const perSecond = unitsPerSecond(type)
    const [units, lowBits] = [unfilled(Float64Array, values.count), unfilled(Int32Array, values.count)]
    inRuns(values.count, countUnits, { parsed, perSecond, units, lowBits })
    return { present, numbers: units, lowBits }
  }
  if (type.kind !== 'decimal')
    return { present, numbers, lowBits: type.kind === 'integer' ? finer : undefined }
  const { starts, ends } = examined
  const [mark, scale] = [reading.charCodeAt(0), type.scale ?? 0]
  function readWords(entry: number): void {
    if (options.readAs !== 'amount') return readDecimal(values.bytes, starts[entry], ends[entry], mark, scale)
    const text = withoutUnit(values.bytes, starts[entry], ends[entry])
    readDecimal(text, 0, text.length, mark, scale)
  }
  return { present, numbers: scale ? unfilled(Float64Array, numbers.length).fill(NaN) : numbers, readWords }
}
