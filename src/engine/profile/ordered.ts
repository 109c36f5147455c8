import { type ColumnType, isNumeric } from '../../contract/columns.ts'
import type { Bin, ColumnProfile } from '../../contract/view.ts'
import { decimalText } from '../text/decimal.ts'
import { binEdges } from './bins.ts'
import { type Key, keyText } from './scale.ts'
import { MostCommon, NO_STATISTICS } from './summary.ts'

/** What has to be known before the first value. */
export interface Extent {
  /** Of the values that are neither missing nor NaN. */
  count: number
  /** The least and greatest finite values, if there are any. */
  finite: [Key, Key] | null
}

/** Neighbouring values within one bin. One that is infinite, or at one of the `ranks`, is a run by itself. */
export interface Run {
  first: Key
  last: Key
  count: number
  distinct: number
  /** Of numbers. */
  sum: Key | null
  /** From the first to the mean. */
  offset: number
  /** Of the deviations from the mean. */
  squares: number
}

const QUARTERS = [1, 2, 3]

/** Derives every statistic of numbers or times from their value counts, given once, in rising order with NaN last. */
export class OrderedSummary {
  private readonly type: ColumnType
  readonly extent: Extent
  readonly edges: Key[]
  private readonly binCounts: number[]
  readonly top = new MostCommon<Key>()
  /** The ranks on both sides of each quartile, and the values found at them. */
  readonly ranks: number[]
  private readonly atRank = new Map<number, Key>()
  private bin = 0
  private nextRank = 0
  private distinct = 0
  private seen = 0
  private notANumber = 0
  private min: Key | null = null
  private max: Key | null = null
  /** A whole sum is `sum + overflow`. A float's is `sum + lost`, which wins back what rounding took. */
  private sum = 0
  private overflow = 0n
  private lost = 0
  /** Welford's running mean and squared deviations, measured from the least value so that large ones keep their detail. */
  private offsetMean = 0
  private squares = 0

  constructor(type: ColumnType, extent: Extent) {
    this.type = type
    this.extent = extent
    this.edges = extent.finite ? binEdges(...extent.finite, type) : []
    this.binCounts = this.edges.slice(1).map(() => 0)
    const positions = QUARTERS.map((quarter) => ((extent.count - 1) * quarter) / 4)
    this.ranks = positions
      .flatMap((position) => [Math.floor(position), Math.ceil(position)])
      .sort((a, b) => a - b)
  }

  add(key: Key, count: number): void {
    this.top.add(key, count)
    if (Number.isNaN(key)) return this.addNotANumber(count)
    this.place(key, key, count, 1)
    this.addToSpread(key, count, 0)
    if (isNumeric(this.type)) this.addToSum(key, count)
  }

  /** In place of `add` for each of its values, except that the most common must be given to `top`. */
  addRun({ first, last, count, distinct, sum, offset, squares }: Run): void {
    this.place(first, last, count, distinct)
    this.addToSpread(first, count, offset)
    this.squares += squares
    if (sum !== null) this.addToSum(sum, 1)
  }

  addNotANumber(count: number): void {
    this.distinct++
    this.notANumber += count
  }

  private place(key: Key, last: Key, count: number, distinct: number): void {
    this.distinct += distinct
    this.min ??= key
    this.max = last
    this.seen += count
    for (; this.nextRank < this.ranks.length && this.ranks[this.nextRank] < this.seen; this.nextRank++)
      this.atRank.set(this.ranks[this.nextRank], key)
    if (key !== Infinity && key !== -Infinity) {
      while (this.bin < this.binCounts.length - 1 && key >= this.edges[this.bin + 1]) this.bin++
      this.binCounts[this.bin] += count
    }
  }

  /** Of `count` values whose mean lies `beyond` the key. */
  private addToSpread(key: Key, count: number, beyond: number): void {
    const min = this.min!
    const offset =
      beyond +
      (typeof key === 'number' && typeof min === 'number' ? key - min : Number(BigInt(key) - BigInt(min)))
    const deviation = offset - this.offsetMean
    this.offsetMean += (deviation * count) / this.seen
    this.squares += deviation * (offset - this.offsetMean) * count
  }

  finish(rowCount: number): ColumnProfile {
    const { type, seen } = this
    const top = this.top.entries.map(({ value, count }) => ({ value: keyText(value, type), count }))
    const counts = {
      ...NO_STATISTICS,
      nulls: rowCount - seen - this.notANumber,
      distinct: this.distinct,
      top,
    }
    if (this.min === null || this.max === null) return counts
    const [lowerQuartile, median, upperQuartile] = QUARTERS.map((quarter) => this.quartile(quarter))
    const positions = {
      ...counts,
      min: keyText(this.min, type),
      max: keyText(this.max, type),
      lowerQuartile,
      median,
      upperQuartile,
      bins: this.bins(),
    }
    if (!isNumeric(type)) return positions
    const sum =
      type.kind === 'float'
        ? String(this.sum + (this.lost || 0))
        : keyText(this.overflow + BigInt(this.sum), type)
    const finiteOrNull = (number: number): number | null => (Number.isFinite(number) ? number : null)
    const stddev = Math.sqrt(this.squares / (seen - 1)) / 10 ** (type.scale ?? 0)
    return { ...positions, sum, mean: finiteOrNull(Number(sum) / seen), stddev: finiteOrNull(stddev) }
  }

  private addToSum(key: Key, count: number): void {
    const term = Number(key) * count
    const sum = this.sum + term
    if (this.type.kind === 'float')
      this.lost += Math.abs(this.sum) >= Math.abs(term) ? this.sum - sum + term : term - sum + this.sum
    else if (!Number.isSafeInteger(term)) return void (this.overflow += BigInt(key) * BigInt(count))
    else if (!Number.isSafeInteger(sum)) {
      this.overflow += BigInt(this.sum)
      return void (this.sum = term)
    }
    this.sum = sum
  }

  private quartile(quarter: number): string {
    const position = ((this.extent.count - 1) * quarter) / 4
    const [below, above] = [this.atRank.get(Math.floor(position))!, this.atRank.get(Math.ceil(position))!]
    const share = position % 1
    if (below === above || !isNumeric(this.type)) return keyText(below, this.type)
    if (this.type.kind === 'float') return String(Number(below) * (1 - share) + Number(above) * share)
    const hundredths = BigInt(below) * 100n + (BigInt(above) - BigInt(below)) * BigInt(share * 100)
    return decimalText(hundredths, (this.type.scale ?? 0) + 2).replace(/\.?0*$/, '')
  }

  private bins(): Bin[] {
    const { edges, type } = this
    return this.binCounts.map((count, index) => {
      const isOneValue = type.kind !== 'float' && BigInt(edges[index + 1]) - BigInt(edges[index]) === 1n
      const closed = isOneValue || (type.kind === 'float' && index === edges.length - 2)
      return {
        from: keyText(edges[index], type),
        to: keyText(edges[isOneValue ? index : index + 1], type),
        closed,
        count,
      }
    })
  }
}
