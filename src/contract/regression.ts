import type { View } from './view.ts'

export interface ModelSpec {
  response: string
  /** Text and booleans are always categorical. */
  predictors: { column: string; categorical?: boolean }[]
}

export interface Term {
  name: string
  estimate: number
  standardError: number | null
  t: number | null
  p: number | null
}

export interface Regression {
  /** Those used. */
  rows: number
  rowsLeftOut: number
  rSquared: number | null
  /** The intercept comes first. */
  terms: Term[]
}

export interface RegressionApi {
  regress(view: View, model: ModelSpec, lane?: string): Promise<Regression>
}
