import type { ChartSpec } from './charts.ts'
import type { ModelSpec } from './regression.ts'
import type { Step } from './steps.ts'

export interface PinnedChart {
  id: string
  /** Made from the chart if it is empty. */
  title: string
  spec: ChartSpec
  wide?: boolean
}

/** Steps on a dataset, with the charts and the model of their result. A dataset may have several. */
export interface Analysis {
  id: string
  datasetId: string
  name: string
  steps: Step[]
  /** The one that is being built. */
  chart?: ChartSpec
  dashboard: PinnedChart[]
  model?: ModelSpec
}
