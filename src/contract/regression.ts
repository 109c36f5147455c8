import { type ColumnType, isNested } from './columns.ts'
import type { View } from './view.ts'

/** A model past one of these is refused. `terms` counts the intercept, and each level but the reference. */
export const MODEL_LIMITS = { predictors: 50, terms: 1000 } as const

export interface Predictor {
  column: string
  categorical?: boolean
  /** The level that the others are compared with, in its text form. The first in sorted order if left out. */
  reference?: string
}

export interface ModelSpec {
  response: string
  /** Text and booleans are always categorical. */
  predictors: Predictor[]
}

export interface Term {
  /** `(Intercept)`, a column's name, or `column[level]`. */
  name: string
  /** The intercept has none. */
  column?: string
  level?: string
  /** Dates and times count these from 1970-01-01, and times of day from midnight. */
  unit?: 'day' | 'second'
  estimate: number
  /** Null if there are no more rows than terms. */
  standardError: number | null
  /** Null also if the fit is exact. */
  t: number | null
  /** Two-sided. */
  p: number | null
  /** The 95% confidence interval. */
  interval: [low: number, high: number] | null
  /** The variance inflation factor of a numeric predictor. */
  vif?: number
}

/** A term that has no estimate, as it adds nothing to the others. */
export interface Collinear extends Pick<Term, 'name' | 'level'> {
  column: string
  /** The columns that determine it. None if it is constant. */
  dependsOn: string[]
}

/** A row can be left out by several columns, and counts for each. */
export interface LeftOut {
  column: string
  missing: number
  /** NaN or infinite. */
  notFinite: number
}

export interface Bins {
  from: number
  width: number
  count: number
  /** Set where a long, thin end of the values is gathered, as bin -1 or bin `count`. They reach this far. */
  lowest?: number
  highest?: number
}

/** Every row used, counted on a grid. */
export interface Density {
  x: Bins
  y: Bins
  /** Those that have rows. */
  cells: [x: number, y: number, rows: number][]
  /** The mean place of the rows in each bin of `x` that has enough. */
  means: [x: number, y: number][]
  /** The model's heights at both ends of `x`. */
  line: [left: number, right: number]
}

export interface FitPlot {
  /** The model's only predictor, if that is numeric. Otherwise `x` is the fitted value. */
  against?: Pick<Term, 'unit'> & { column: string }
  observed: Density
  residuals: Density
}

export interface Regression {
  /** As fitted: `categorical` is set wherever it held. */
  model: ModelSpec
  /** Those used. */
  rows: number
  rowsLeftOut: number
  leftOut: LeftOut[]
  /** Null if the response is constant. */
  rSquared: number | null
  adjustedRSquared: number | null
  residualStandardError: number | null
  /** Of the residuals. */
  degreesOfFreedom: number
  /** The test against the intercept alone. */
  f: { value: number; degreesOfFreedom: [model: number, residuals: number]; p: number } | null
  /** The intercept comes first. */
  terms: Term[]
  categories: { column: string; levels: number; reference: string; referenceRows: number }[]
  collinear: Collinear[]
  plot?: FitPlot
}

export interface RegressionApi {
  /** The plot takes a pass of its own over the rows. */
  regress(view: View, model: ModelSpec, lane?: string, options?: { plot: boolean }): Promise<Regression>
}

export const canPredict = (type: ColumnType): boolean => !isNested(type) && type.kind !== 'binary'

/** A boolean counts as 0 or 1. */
export const canRespond = (type: ColumnType): boolean =>
  !isNested(type) && ['integer', 'float', 'decimal', 'boolean'].includes(type.kind)

export const isAlwaysCategorical = ({ kind }: ColumnType): boolean => kind === 'text' || kind === 'boolean'
