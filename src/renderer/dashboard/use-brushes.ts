import type { ChartSpec } from '../../contract/charts.ts'
import type { Filter, View } from '../../contract/view.ts'
import { useView } from '../view/use-view.ts'
import { type Brushes, canMark, isAmong } from './brushes.ts'
import { useChartChoices } from './choices.ts'

interface Chart {
  id: string
  spec: ChartSpec
}

/** A brush is nothing but filters of the tab. All that is kept here is which chart made them. */
export function useBrushes(): {
  /** The rows that a chart draws, which its own brush does not narrow, and that brush. */
  scopeOf(chart: Chart): { view: View; brush: Filter[] }
  /** Takes filters by the columns' names, in place of the chart's earlier ones. */
  setBrush(chart: Chart, filters: Filter[]): void
} {
  const { tab, view, columns, bySourceName, update } = useView()
  const choices = useChartChoices()
  const brushes = (): Brushes => choices.byTab[tab.value.id]?.brushes ?? {}
  const nameOf = ({ column }: Filter): string | undefined => bySourceName.value.get(column)?.name

  /** One that was edited in its chip, or whose axis is gone, is a filter like any other. */
  const own = ({ id, spec }: Chart): Filter[] =>
    tab.value.filters.filter((filter) => {
      const name = nameOf(filter)
      return name !== undefined && canMark(spec, name) && isAmong(brushes()[id] ?? [], filter)
    })

  function scopeOf(chart: Chart): { view: View; brush: Filter[] } {
    const brush = own(chart).map((filter) => ({ ...filter, column: nameOf(filter)! }))
    const filters = view.value.filters.filter((filter) => !isAmong(brush, filter))
    return { view: { ...view.value, filters, sort: [] }, brush }
  }

  function setBrush(chart: Chart, named: Filter[]): void {
    const made = named.map((filter) => ({
      ...filter,
      column: columns.value.find(({ name }) => name === filter.column)!.sourceName,
    }))
    const replaced = [...own(chart), ...made]
    const filters = [...tab.value.filters.filter((filter) => !isAmong(replaced, filter)), ...made]
    const all = Object.entries({ ...brushes(), [chart.id]: made })
    const inForce = all.filter(([, brush]) => brush.some((filter) => isAmong(filters, filter)))
    choices.change(tab.value.id, { brushes: Object.fromEntries(inForce) })
    update({ filters })
  }

  return { scopeOf, setBrush }
}
