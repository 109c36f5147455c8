import { computed, type ComputedRef, inject, type InjectionKey, provide, shallowRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { tableRefOf } from '../../contract/steps.ts'
import type { Filter, View } from '../../contract/view.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { hasReport } from '../datasets/sites.ts'
import { type Section, seesSteps, SQL, type Tab, useTabs } from '../datasets/tabs.ts'
import { useLayout } from '../shell/layout.ts'
import { useAnalysis } from '../steps/use-analysis.ts'
import { useOutcome } from '../steps/use-outcome.ts'
import { type Shown, useShown } from './use-shown.ts'

/** The tab's filters and order, on what is `shown` of the steps' result or else on the dataset as read. */
function createView(dataset: ComputedRef<Dataset>, tab: ComputedRef<Tab>, shown: () => Shown | undefined) {
  const tabs = useTabs()
  const columns = computed(() => shown()?.columns ?? dataset.value.columns)
  /** Differs whenever the same view could give other rows, so it belongs in the key of a cache. */
  const version = computed(() => shown()?.version ?? dataset.value.revision)
  const bySourceName = computed(() => new Map(columns.value.map((column) => [column.sourceName, column])))
  /** The filter in the editor, and the one it will replace. */
  const draft = shallowRef<{ column: Column; replaces?: Filter } | null>(null)

  /** A step, or reading again with other options, can take a column away. What refers to it then has no effect. */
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
    steps: shown()?.steps ?? [],
    filters: withCurrentNames(tab.value.filters),
    selection: stillHolds(tab.value.selection) ? tab.value.selection : null,
    search: tab.value.search,
    sort: withCurrentNames(tab.value.sort),
  }))
  const isFiltered = computed(
    () => view.value.filters.length > 0 || view.value.search !== '' || Boolean(view.value.selection),
  )

  const hasSteps = computed(() => Boolean(view.value.steps?.length))
  const unfiltered = computed<View>(() => ({
    ...view.value,
    filters: [],
    search: '',
    selection: null,
    sort: [],
  }))
  const counted = useQuery(
    () => ({ asked: unfiltered.value, version: version.value }),
    ({ asked }) => (hasSteps.value ? api.count(asked, 'total') : undefined),
  )
  /** Before the filters. `rows` is undefined while they are being counted. */
  const total = {
    rows: computed(() =>
      hasSteps.value ? (counted.loading.value ? undefined : counted.result.value) : dataset.value.rows.kept,
    ),
    failure: counted.failure,
    retry: counted.retry,
  }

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
    columns,
    bySourceName,
    draft,
    view,
    unfiltered,
    version,
    hasSteps,
    total,
    isFiltered,
    update,
    addFilter,
    removeFilter,
    clearFilters,
    cycleSort,
    showProfile,
  }
}

function createContext(currentDataset: () => Dataset, currentTab: () => Tab) {
  const layout = useLayout()
  const dataset = computed(currentDataset)
  const tab = computed(currentTab)
  const section = computed((): Section => {
    const chosen = tab.value.section ?? (dataset.value.layout.dump ? 'report' : 'data')
    return chosen === 'report' && !hasReport(dataset.value) ? 'data' : chosen
  })
  const analysis = useAnalysis(dataset, tab)
  const live = useOutcome(currentDataset, () => analysis.steps.value, 'shape')
  // Charts, models and exports are made for the whole result, and would not fit a part of the way.
  const previews = computed(
    () =>
      ['data', 'profile'].includes(section.value) &&
      layout.dialog !== 'convert' &&
      layout.dialog !== 'export-dashboard',
  )
  const basis = computed(() =>
    JSON.stringify([analysis.analysisId.value, dataset.value.revision, tableRefOf(dataset.value).steps]),
  )
  const shown = useShown(
    live,
    () => (previews.value ? analysis.previewed.value : undefined),
    () => basis.value,
  )
  /** A query's result passes with the next run, so it has no analysis until it is saved. */
  const takesSteps = computed(() => seesSteps(section.value) && tab.value.id !== SQL)
  /** Where a step that is made of what is shown belongs. A change that is still being worked out counts as shown. */
  const placeShown = computed(() => {
    const last = previews.value ? analysis.previewed.value : undefined
    return live.isCurrent.value ? shown.value!.taken : (last ?? analysis.steps.value.length - 1) + 1
  })
  return {
    ...analysis,
    placeShown,
    section,
    takesSteps,
    previews,
    live,
    shown,
    ...createView(dataset, tab, () => shown.value),
  }
}

type ViewContext = ReturnType<typeof createContext>
const KEY: InjectionKey<ViewContext> = Symbol('view')

/** Shares a tab's dataset, steps, filters and order with the components below. Filters name columns by source name. */
export function provideView(dataset: () => Dataset, tab: () => Tab): ViewContext {
  const context = createContext(dataset, tab)
  provide(KEY, context)
  return context
}

export const useView = (): ViewContext => inject(KEY)!

/** Below the calling component, the view is of the dataset without its steps. */
export function provideViewAsRead(): void {
  const context = useView()
  provide(KEY, { ...context, ...createView(context.dataset, context.tab, () => undefined) })
}
