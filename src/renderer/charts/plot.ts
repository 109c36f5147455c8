/** A labelled place on an axis. Along the bottom, mark `n` is centred on `n`. */
export interface Tick {
  at: number
  label: string
}

export interface Series {
  name: string
  shape: 'bar' | 'line' | 'area'
  color: string
  /** Null leaves a gap. */
  values: (number | null)[]
  /** Its line in a tooltip. */
  describe(index: number): string
}

export interface Scale {
  format?(value: number): string
  min?: number
  max?: number
  ticks?: Tick[]
}

/** Series over evenly spaced marks. */
export interface Plot {
  /** Each mark's heading in a tooltip. */
  titles: string[]
  /** A label for each mark, or a few at places of their own. */
  axis: { labels: string[] } | { ticks: Tick[] }
  series: Series[]
  /** Counts from zero, if left out. */
  scale?: Scale
  /** The marks are separate things, and not the bins of one range. */
  spaced?: boolean
  /** Upright lines, as for a median. */
  rules?: Tick[]
  /** Whether a mark has rows to show. Without it, those with a value do. */
  hasRows?(index: number, series: number): boolean
}

/** Marks from one to another, both included. */
export type Span = [first: number, last: number]

export const SERIES_COLORS: string[] = Array.from({ length: 8 }, (_, index) => `var(--series-${index + 1})`)
