import { computed, inject, type InjectionKey, provide, shallowRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { Filter, View } from '../../contract/view.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { hasReport } from '../datasets/sites.ts'
import { type Tab, useTabs } from '../datasets/tabs.ts'
import { type AnalysisContent, useAnalyses } from '../steps/analyses.ts'

function createView(currentDataset: () => Dataset, currentTab: () => Tab) {
  const tabs = useTabs()
  const dataset = computed(currentDataset)
  const tab = computed(currentTab)
  const analyses = useAnalyses()
  const analysis = computed(() => analyses.all.find(({ id }) => id === tab.value.analysisId))
  const steps = computed(() => analysis.value?.steps ?? [])
  const shape = useQuery(
    () => ({ id: dataset.value.id, steps: steps.value, columns: dataset.value.columns }),
    ({ id, steps }) => (steps.length > 0 ? api.shape(id, steps, 'shape') : undefined),
  )
  /** Those of the steps' result. */
  const columns = computed(() => shape.result.value?.columns.at(-1) ?? dataset.value.columns)
  /** The first change makes the analysis. */
  const changeAnalysis = (change: AnalysisContent): void =>
    analysis.value ? analyses.save({ ...analysis.value, ...change }) : analyses.open(dataset.value, change)
  const bySourceName = computed(() => new Map(columns.value.map((column) => [column.sourceName, column])))
  /** The filter in the editor, and the one it will replace. */
  const draft = shallowRef<{ column: Column; replaces?: Filter } | null>(null)

  /** Reading again with other options can take a column away. What refers to it then has no effect. */
  function withCurrentNames<Item extends { column: string }>(items: Item[]): Item[] {
    return items.flatMap((item) => {
      const column = bySourceName.value.get(item.column)
      return column ? [{ ...item, column: column.name }] : []
    })
  }

  const stillHolds = (selection: View['selection']): boolean =>
    selection?.report === 'checks'
      ? selection.revision === dataset.value.revision
      : Boolean(selection) && hasReport(dataset.value)

  const view = computed<View>(() => ({
    datasetId: dataset.value.id,
    steps: steps.value,
    filters: withCurrentNames(tab.value.filters),
    selection: stillHolds(tab.value.selection) ? tab.value.selection : null,
    search: tab.value.search,
    sort: withCurrentNames(tab.value.sort),
  }))
  const isFiltered = computed(
    () => view.value.filters.length > 0 || view.value.search !== '' || Boolean(view.value.selection),
  )

  const update = (change: Partial<Tab>): void => tabs.update(tab.value.id, change)

  function addFilter(filter: Filter, replaces?: Filter): void {
    const isReplaced = (other: Filter): boolean =>
      other === replaces || JSON.stringify(other) === JSON.stringify(filter)
    update({ filters: [...tab.value.filters.filter((other) => !isReplaced(other)), filter] })
  }

  /** Ascending, then descending, then off. `also` keeps the other columns' order in front. */
  function cycleSort({ sourceName: column }: Column, also: boolean): void {
    const { sort } = tab.value
    const now = sort.find((key) => key.column === column)
    const next = now?.descending ? [] : [{ column, descending: Boolean(now) }]
    const merged = now ? sort.flatMap((key) => (key === now ? next : [key])) : [...sort, ...next]
    update({ sort: also ? merged : next })
  }

  const removeFilter = (filter: Filter): void =>
    update({ filters: tab.value.filters.filter((other) => other !== filter) })
  const clearFilters = (): void => update({ filters: [], search: '', selection: null })
  const showProfile = ({ sourceName }: Column): void => update({ section: 'profile', profiled: sourceName })

  return {
    dataset,
    tab,
    analysis,
    changeAnalysis,
    columns,
    bySourceName,
    draft,
    view,
    isFiltered,
    update,
    addFilter,
    removeFilter,
    clearFilters,
    cycleSort,
    showProfile,
  }
}

export type ViewContext = ReturnType<typeof createView>
const KEY: InjectionKey<ViewContext> = Symbol('view')

/** Shares a tab's dataset, filters and order with the components below. Filters name columns by source name. */
export function provideView(dataset: () => Dataset, tab: () => Tab): ViewContext {
  const context = createView(dataset, tab)
  provide(KEY, context)
  return context
}

export const useView = (): ViewContext => inject(KEY)!
