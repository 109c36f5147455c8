import type { DuckDBBlobValue } from '@duckdb/node-api'
import type { ColumnOptions } from '../../contract/recipe.ts'
import { type Fit, MAX_ODD_VALUES } from '../columns/evidence.ts'
import { MISSING_MARKERS } from '../columns/content.ts'
import { type Family, openReadings, parserFor, type Reading } from '../columns/readings.ts'
import { isDigit, MISFIT, parsed, type Parser, SCALE, WHOLE_DIGITS } from '../columns/traits.ts'
import { between, stacked } from '../query/sql.ts'
import { isSpace } from '../text/search.ts'
import type { CheckedColumn, Subject } from './subject.ts'

/** No number or date is longer. */
const LONGEST_VALUE = 400
/** A column is almost of a type if no more of its values are odd. With only a few different ones, half may be. */
const ODD_SHARE = 0.1
const LONGEST_MARKER = Math.max(...MISSING_MARKERS.map(({ length }) => length))

/** The SQL for a text as it is classified. One that cannot be a number or a date becomes a short one that is neither. */
export function screened(sql: string): string {
  return `CASE WHEN strlen(${sql}) > ${LONGEST_VALUE} OR contains(${sql}, chr(0)) THEN 'x' || hash(${sql}) ELSE ${sql} END`
}

/** Different values of a column that each occur `weight` times, with a zero byte between them. */
export interface Values {
  bytes: Buffer
  weight: number
}

/** The different values of each column in `limit` rows. They come as bytes, since making strings would take longest. */
export async function valuesIn(
  subject: Subject,
  columns: CheckedColumn[],
  offset: number,
  limit: number,
): Promise<Values[][]> {
  const cells = stacked(
    columns.map(({ sql }) => sql),
    `${subject.from} WHERE ${between(offset, limit)}`,
  )
  const rows = await subject.rows(`
    SELECT place, n, encode(string_agg(${screened('value')}, chr(0)))
    FROM (SELECT place, value, count(*) AS n FROM (${cells}) WHERE value IS NOT NULL GROUP BY ALL) GROUP BY ALL`)
  const values = columns.map((): Values[] => [])
  for (const [place, weight, blob] of rows) {
    const { buffer, byteOffset, length } = (blob as DuckDBBlobValue).bytes
    values[Number(place)].push({ bytes: Buffer.from(buffer, byteOffset, length), weight: Number(weight) })
  }
  return values
}

/** Visits each value that is neither blank nor a missing marker: without the space around it, and then with it. */
export function eachFilled(
  bytes: Buffer,
  visit: (start: number, end: number, from: number, to: number) => void,
): void {
  for (let from = 0, to = 0; from < bytes.length; from = ++to) {
    while (to < bytes.length && bytes[to] !== 0) to++
    let start = from
    let end = to
    while (start < end && isSpace(bytes[start])) start++
    while (start < end && isSpace(bytes[end - 1])) end--
    const mayBeMarker = end - start <= LONGEST_MARKER && !isDigit(bytes[start])
    if (start < end && !(mayBeMarker && MISSING_MARKERS.includes(bytes.toString('latin1', start, end))))
      visit(start, end, from, to)
  }
}

/** How a column's values fit one reading, so far. */
export interface Trial extends Fit {
  family: Family
  reading: Reading
  parse: Parser
  /** At least so many different values do not fit. */
  different: number
  /** The offsets of the slices that hold those. */
  slices: number[]
}

/** Tries the readings of numbers and dates on a text column, and drops each once it has too many misfits. */
export class Fitting {
  trials: Trial[]
  filled = 0

  constructor(options: ColumnOptions) {
    this.trials = openReadings(options)
      .filter(([family]) => family !== 'boolean')
      .flatMap(([family, readings]) =>
        readings.map((reading) => {
          const nothingYet = {
            misfits: 0,
            odd: [],
            traits: 0,
            wholeDigits: 0,
            scale: 0,
            different: 0,
            slices: [],
          }
          return { family, reading, parse: parserFor(reading, options), ...nothingYet }
        }),
      )
  }

  /** `unseen` is how many values may still follow those of this slice. */
  add(slice: Values[], offset: number, unseen: number): void {
    const { trials } = this
    const different = trials.map(() => 0)
    for (const { bytes, weight } of slice) {
      eachFilled(bytes, (start, end) => {
        this.filled += weight
        let fitted: Family | undefined
        for (let index = 0; index < trials.length; index++) {
          const trial = trials[index]
          // What fits one family fits no other.
          const traits = fitted && fitted !== trial.family ? MISFIT : trial.parse(bytes, start, end)
          if (traits === MISFIT) {
            trial.misfits += weight
            different[index]++
            continue
          }
          fitted = trial.family
          trial.traits |= traits
          trial.wholeDigits = Math.max(trial.wholeDigits, parsed[WHOLE_DIGITS])
          trial.scale = Math.max(trial.scale, parsed[SCALE])
        }
      })
    }
    this.trials = trials.filter((trial, index) => {
      if (different[index] > 0) trial.slices.push(offset)
      trial.different = Math.max(trial.different, different[index])
      return mayBeOdd(trial.misfits, trial.different, this.filled + unseen)
    })
  }
}

export function mayBeOdd(misfits: number, different: number, values: number): boolean {
  return misfits <= values * (different <= MAX_ODD_VALUES ? 0.5 : ODD_SHARE)
}
