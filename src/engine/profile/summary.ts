import type { ColumnProfile } from '../../contract/view.ts'

export const TOP_VALUES = 20
/** Longer values are cut in a profile. */
export const SHOWN_CHARACTERS = 200

export const NO_STATISTICS: Omit<ColumnProfile, 'nulls' | 'distinct'> = {
  min: null,
  max: null,
  sum: null,
  mean: null,
  lowerQuartile: null,
  median: null,
  upperQuartile: null,
  stddev: null,
  longest: null,
  top: [],
  bins: [],
}

/** The most common of the values added. Of equally common ones, the first added stay. */
export class MostCommon<Value> {
  readonly entries: { value: Value; count: number }[] = []
  private threshold = 0

  add(value: Value, count: number): void {
    if (count <= this.threshold) return
    const { entries } = this
    entries.splice(entries.findLastIndex((entry) => entry.count >= count) + 1, 0, { value, count })
    if (entries.length < TOP_VALUES) return
    entries.length = TOP_VALUES
    this.threshold = entries[TOP_VALUES - 1].count
  }
}
