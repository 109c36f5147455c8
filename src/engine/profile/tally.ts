import type { ColumnType } from '../../contract/columns.ts'
import type { Typed } from '../columns/typed.ts'
import { type Values, valueText } from '../columns/values.ts'

/** Typed values and how often each occurs. A value may be listed more than once. */
export interface ValueCounts {
  keys: ArrayLike<number | string>
  weights: ArrayLike<number>
}

/** Beyond these, counting is left to a query, which can spill to disk. */
const MAX_KEYS = 100_000
const MAX_KEYS_OF_ALL_COLUMNS = 2_000_000
const MAX_KEY_BYTES = 100

/** The counts that a chunk's dictionary already holds. Null if it has none, or its values do not fit a key. */
export function countEntries(
  values: Values,
  { present, numbers }: Typed,
  { kind }: ColumnType,
): ValueCounts | null {
  if (!values.cells.codes) return null
  const entries: number[] = []
  for (let entry = 0; entry < values.count; entry++) if (present[entry]) entries.push(entry)
  const weights = new Int32Array(entries.map((entry) => values.cells.weightOf(entry)))
  if (!numbers) {
    const areShort = entries.every((entry) => values.lengths[entry] <= MAX_KEY_BYTES)
    return areShort ? { keys: entries.map((entry) => valueText(values, entry)), weights } : null
  }
  const keys = new Float64Array(entries.map((entry) => numbers[entry]))
  return kind === 'float' || keys.every(Number.isSafeInteger) ? { keys, weights } : null
}

/** Adds up each column's counts over the chunks. Once a chunk has none, the column has none. */
export class Tallies {
  private readonly columns = new Map<string, Map<number | string, number> | null>()
  private keyCount = 0

  add(key: string, counts: ValueCounts | null): void {
    if (!this.columns.has(key)) this.columns.set(key, new Map())
    const tally = this.columns.get(key)
    if (!tally) return
    if (!counts || tally.size > MAX_KEYS || this.keyCount > MAX_KEYS_OF_ALL_COLUMNS) return this.drop(key)
    const { keys, weights } = counts
    this.keyCount -= tally.size
    for (let index = 0; index < keys.length; index++)
      tally.set(keys[index], (tally.get(keys[index]) ?? 0) + weights[index])
    this.keyCount += tally.size
  }

  drop(key: string): void {
    this.keyCount -= this.columns.get(key)?.size ?? 0
    this.columns.set(key, null)
  }

  get(key: string): Map<number | string, number> | null {
    return this.columns.get(key) ?? null
  }
}
