import type { ChartData, ChartSpec } from '../../contract/charts.ts'
import type { RowAccounting } from '../../contract/dataset.ts'
import type { Filter } from '../../contract/view.ts'
import type { Imprint } from '../website/single-file.ts'

export interface ExportedChart {
  title: string
  spec: ChartSpec
  wide?: boolean
  brush: Filter[]
  /** Or why there is none. */
  data: ChartData | string
}

/** All that the exported page of a dashboard shows. The page's script draws it. */
export interface DashboardPage extends Imprint {
  kind: 'dashboard'
  title: string
  /** Its name, but not where it lies. */
  source: string
  rows: RowAccounting & { shown: number }
  /** In words, as the filters are. */
  steps: string[]
  filters: string[]
  charts: ExportedChart[]
}
