import { computed } from 'vue'
import type { PinnedChart } from '../../contract/analysis.ts'
import { chartTitle } from '../../contract/chart-text.ts'
import type { ChartSpec } from '../../contract/charts.ts'
import { moved } from '../steps/use-reorder.ts'
import { shortcut } from '../ui/keys.ts'
import { useToasts } from '../ui/toasts.ts'
import { useView } from '../view/use-view.ts'
import { type Page, useChartChoices } from './choices.ts'

export const titleOf = ({ title, spec }: PinnedChart): string => title || chartTitle(spec)

/** The analysis's pinned charts, and which page of the section is shown. */
export function useDashboard() {
  const { tab, analysis, analysisId, changeAnalysis } = useView()
  const choices = useChartChoices()
  const toasts = useToasts()
  const pinned = computed(() => analysis.value?.dashboard ?? [])

  const unpinned = computed(() => JSON.stringify(analysis.value?.chart ?? null))
  const shown = computed((): { page: Page; editing?: string } => {
    const { shown } = choices.byTab[tab.value.id] ?? {}
    if (shown?.analysisId !== analysisId.value)
      return { page: analysis.value?.chart || pinned.value.length === 0 ? 'chart' : 'dashboard' }
    return shown.unpinned === unpinned.value ? shown : { page: 'chart' }
  })
  const show = (page: Page, editing?: string): void =>
    choices.change(tab.value.id, {
      shown: { analysisId: analysisId.value, unpinned: unpinned.value, page, editing },
    })
  const page = computed({ get: () => shown.value.page, set: show })
  /** The pinned chart that is open in the builder. */
  const editing = computed(() => pinned.value.find(({ id }) => id === shown.value.editing))

  const keep = (dashboard: PinnedChart[]): void => changeAnalysis({ dashboard })
  const placeOf = (id: string): number => pinned.value.findIndex((chart) => chart.id === id)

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
    move: (id: string, place: number): void => keep(moved(pinned.value, placeOf(id), place)),
    remove(id: string): void {
      keep(pinned.value.toSpliced(placeOf(id), 1))
      toasts.confirm(`Removed the chart. ${shortcut('Mod+Z')} brings it back.`)
    },
  }
}
