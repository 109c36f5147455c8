import { computed } from 'vue'
import type { PinnedChart } from '../../contract/analysis.ts'
import { chartTitle } from '../../contract/chart-text.ts'
import type { ChartSpec } from '../../contract/charts.ts'
import { useView } from '../view/use-view.ts'
import { type Page, useChartChoices } from './choices.ts'

export const titleOf = ({ title, spec }: PinnedChart): string => title || chartTitle(spec)

/** The analysis's pinned charts, and which page of the section is shown. */
export function useDashboard() {
  const { tab, analysis, changeAnalysis } = useView()
  const choices = useChartChoices()
  const pinned = computed(() => analysis.value?.dashboard ?? [])

  const since = computed(() => JSON.stringify([analysis.value?.id, analysis.value?.chart]))
  const shown = computed(() => {
    const { shown } = choices.byTab[tab.value.id] ?? {}
    return shown?.since === since.value ? shown : undefined
  })
  const show = (page: Page, editing?: string): void =>
    choices.change(tab.value.id, { shown: { since: since.value, page, editing } })
  const page = computed({
    get: () =>
      shown.value?.page ?? (analysis.value?.chart || pinned.value.length === 0 ? 'chart' : 'dashboard'),
    set: show,
  })
  /** The pinned chart that is open in the builder. */
  const editing = computed(() => pinned.value.find(({ id }) => id === shown.value?.editing))

  const keep = (dashboard: PinnedChart[]): void => changeAnalysis({ dashboard })
  const placeOf = (id: string): number => pinned.value.findIndex((chart) => chart.id === id)
  const without = (id: string): PinnedChart[] => pinned.value.filter((chart) => chart.id !== id)

  function add(chart: Omit<PinnedChart, 'id'>, place: number): PinnedChart {
    const added = { ...chart, id: crypto.randomUUID() }
    keep(pinned.value.toSpliced(place, 0, added))
    return added
  }

  return {
    pinned,
    page,
    editing,
    edit: (id: string): void => show('chart', id),
    pin: (spec: ChartSpec): PinnedChart => add({ title: '', spec }, pinned.value.length),
    duplicate: (chart: PinnedChart): PinnedChart => add(chart, placeOf(chart.id) + 1),
    change: (id: string, change: Partial<PinnedChart>): void =>
      keep(pinned.value.map((chart) => (chart.id === id ? { ...chart, ...change } : chart))),
    move: (id: string, place: number): void =>
      keep(without(id).toSpliced(place, 0, pinned.value[placeOf(id)])),
    remove: (id: string): void => keep(without(id)),
  }
}
