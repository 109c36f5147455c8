import { channelAxis } from '../../contract/chart-text.ts'
import type { ChartSpec } from '../../contract/charts.ts'
import type { Filter } from '../../contract/view.ts'

/** The filters of the tab that each chart's brush made, by the chart's id. */
export type Brushes = Record<string, Filter[]>

export const isAmong = (filters: Filter[], filter: Filter): boolean =>
  filters.some((other) => JSON.stringify(other) === JSON.stringify(filter))

/** Whether a chart can mark a filter on this column. Any other filter must narrow the chart, or it would go unseen. */
export const canMark = (spec: ChartSpec, column: string): boolean =>
  (['x', 'y', 'color'] as const).some((channel) => channelAxis(spec, channel)?.column === column)
