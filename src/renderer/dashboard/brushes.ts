import type { ChartSpec } from '../../contract/charts.ts'
import type { Filter } from '../../contract/view.ts'

/** The filters that each chart's brush made, by the chart's id, and the axes that they were drawn on. */
export type Brushes = Record<string, { axes: string; filters: Filter[] }>

export const axesOf = ({ kind, x, y }: ChartSpec): string => JSON.stringify([kind, x?.column, y?.column])

export const isAmong = (filters: Filter[], filter: Filter): boolean =>
  filters.some((other) => JSON.stringify(other) === JSON.stringify(filter))

/** Those of `filters` that are a chart's brush. One that was edited, or whose axis is gone, is a filter like any other. */
export function brushAmong(filters: Filter[], brush: Brushes[string] | undefined, spec: ChartSpec): Filter[] {
  return brush?.axes === axesOf(spec) ? filters.filter((filter) => isAmong(brush.filters, filter)) : []
}
