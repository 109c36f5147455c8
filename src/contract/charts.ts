import type { Measure } from './steps.ts'
import type { View } from './view.ts'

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

/** A column along an axis. Whatever is left out is chosen from its values. */
export interface Axis {
  column: string
  /** For dates and times. */
  unit?: (typeof TIME_UNITS)[number]
  /** For numbers: about how many bins. */
  bins?: number
  scale?: 'linear' | 'log'
  /** In place of the column's name. */
  label?: string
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

/** All that is needed to draw a chart, as plain JSON. */
export interface ChartData {
  /** The view's. */
  rows: number
}

export interface ChartsApi {
  chart(view: View, spec: ChartSpec, lane?: string): Promise<ChartData>
}
