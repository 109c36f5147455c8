import type { Measure } from './steps.ts'
import type { Bin, View } from './view.ts'

export const CHART_KINDS = {
  bar: 'Bar',
  line: 'Line',
  area: 'Area',
  histogram: 'Histogram',
  box: 'Box plot',
  bands: 'Quantile bands',
  heat: 'Heat map',
  scatter: 'Scatter',
} as const
export type ChartKind = keyof typeof CHART_KINDS

export const TIME_UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'] as const

export type TimeUnit = (typeof TIME_UNITS)[number]

/** In text form. `from` is included; `to` only if `closed`. */
export type Range = Omit<Bin, 'count'>

/** A column along an axis. Whatever is left out is chosen from its values. */
export interface Axis {
  column: string
  /** For dates and times. */
  unit?: TimeUnit
  /** For numbers: about how many bins. */
  bins?: number
  scale?: 'linear' | 'log'
  /** In place of the column's name. */
  label?: string
  /** For numbers and times: only this part of the axis, as after a zoom. */
  range?: Range
}

/**
 * | Kind            | `x`                   | `y`          | `measure`     |
 * | --------------- | --------------------- | ------------ | ------------- |
 * | bar, line, area | the groups            |              | the height    |
 * | histogram       | numbers or times      |              |               |
 * | box, bands      | groups; box may lack  | the numbers  |               |
 * | heat            | groups                | groups       | the colour    |
 * | scatter         | numbers or times      | numbers      |               |
 */
export interface ChartSpec {
  kind: ChartKind
  x?: Axis
  y?: Axis
  /** The count of rows if left out. */
  measure?: Measure & { label?: string }
  /** A series for each value of this column. */
  color?: string
  /** A small chart for each value of this column. */
  facet?: string
  /** For bands: rising, from 0 to 1. */
  quantiles?: number[]
  /** For bars of categories. */
  order?: 'value' | 'label'
  /** For bars and areas with a colour. */
  stack?: 'stacked' | 'grouped' | 'share'
  /** Of the heights, or of the numbers of a box plot or bands. */
  scale?: 'linear' | 'log'
}

export const DEFAULT_QUANTILES = [0.1, 0.25, 0.5, 0.75, 0.9]
export const MAX_QUANTILES = 9
export const MAX_BINS = 1000

/** A place on an axis, a colour or a facet. It stands for a `value`, a `range`, or with neither for all other values. */
export interface Slot {
  label: string
  /** In text form. Null is a missing value. */
  value?: string | null
  range?: Range
  /** Where it starts and ends on an axis of numbers, or of times as seconds since 1970. A single value has no width. */
  at?: [start: number, end: number]
  /** It gathers a long, thin end of the values, and is drawn no wider than its neighbour. */
  tail?: boolean
}

export interface Dimension {
  /** Numbers and times lie along a scale, in rising order. `ordered` ones are set side by side, as categories are. */
  kind: 'categories' | 'ordered' | 'numbers' | 'times'
  slots: Slot[]
  log?: boolean
  /** The length of a slot, such as `month` or `5 minutes`. */
  period?: string
}

export const CHANNELS = ['facet', 'color', 'x', 'y'] as const
export type Channel = (typeof CHANNELS)[number]

/** The rows that share a slot in each channel. A channel that the chart lacks has slot 0. */
export interface ChartMark extends Record<Channel, number> {
  rows: number
  /** In text form, which keeps every digit. `ChartData.figures` names them. */
  figures: (string | null)[]
  /** Where a point of a small scatter lies. */
  point?: [x: number, y: number]
}

/** All that is needed to draw a chart, as plain JSON. */
export interface ChartData extends Partial<Record<Channel, Dimension>> {
  /** The view's, within the axes' ranges. */
  rows: number
  figures: string[]
  /** Slots without rows have none. */
  marks: ChartMark[]
  /** Sentences on all that was left out or folded together. */
  notes: string[]
}

/** A box's figures, in order. The whiskers reach the furthest values within 1.5 box lengths of the box. */
export const BOX_FIGURES = [
  'Minimum',
  'Lower whisker',
  'Lower quartile',
  'Median',
  'Upper quartile',
  'Upper whisker',
  'Maximum',
  'Beyond the whiskers',
]

export interface ChartsApi {
  chart(view: View, spec: ChartSpec, lane?: string): Promise<ChartData>
}
