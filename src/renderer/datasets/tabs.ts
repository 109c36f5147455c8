import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import type { Source } from '../../contract/recipe.ts'
import type { View } from '../../contract/view.ts'
import type { CatalogPage } from '../catalog/pages.ts'
import type { InspectChoices } from '../inspect/choices.ts'

export const SECTIONS = {
  data: 'Data',
  profile: 'Profile',
  charts: 'Charts',
  model: 'Model',
  schema: 'Schema',
  checks: 'Checks',
  inspect: 'Inspect',
  report: 'Report',
} as const
export type Section = keyof typeof SECTIONS

/** The other sections are about the dataset as it was read. */
export const seesSteps = (section: Section): boolean =>
  ['data', 'profile', 'charts', 'model'].includes(section)

/** In place of a step's index: before the first. */
export const AS_READ = -1

/** The id of the tab that compares sites. */
export const COMPARISON = 'comparison'
/** The id of the SQL editor's tab. */
export const SQL = 'sql'
/** The id of the Feeds screen's tab. */
export const FEEDS = 'feeds'
/** The id of the manual's tab. */
export const HELP = 'help'

/** Of the tabs that show no source, by their ids. */
export const SCREEN_TITLES = new Map([
  [COMPARISON, 'Sites compared'],
  [SQL, 'SQL'],
  [FEEDS, 'Feeds'],
  [HELP, 'Manual'],
])

/** How one dataset is being looked at. Columns go by their source names here, which outlast a rename. */
export interface Tab extends Omit<View, 'datasetId' | 'steps'> {
  /** The dataset's. */
  id: string
  source: Source
  /** Set for the tab of a store or a category, which has no dataset. */
  page?: CatalogPage
  /** Until one is chosen, a dump shows its report and any other dataset its data. */
  section?: Section
  /** Whose steps, charts and model are shown. */
  analysisId?: string
  /** The step up to which Data and Profile show the result, or `AS_READ`. All steps, if left out. */
  previewed?: number
  widths: [column: string, pixels: number][]
  scroll: { row: number; left: number }
  profiled: string | null
  inspect?: Partial<InspectChoices>
  /** The warnings that the user has hidden. */
  seen: string[]
}

export const useTabs = defineStore('tabs', () => {
  const all = useLocalStorage<Tab[]>('tabs', [])
  const activeId = useLocalStorage('active-tab', '')
  const find = (id: string): Tab | undefined => all.value.find((tab) => tab.id === id)
  const active = computed(() => find(activeId.value))

  function add(id: string, source: Source): void {
    if (find(id)) return
    const scroll = { row: 0, left: 0 }
    all.value.push({
      id,
      source,
      filters: [],
      search: '',
      sort: [],
      widths: [],
      scroll,
      profiled: null,
      seen: [],
    })
  }

  function show(id: string, source: Source, change: Partial<Tab> = {}): void {
    add(id, source)
    update(id, change)
    activeId.value = id
  }

  /** Shows these rows and no others, whatever the tab was filtered by, and without its steps. */
  function showRows({ id, source }: Dataset, rows: Partial<Pick<Tab, 'filters' | 'selection'>>): void {
    const scroll = { row: 0, left: 0 }
    show(id, source, {
      section: 'data',
      previewed: AS_READ,
      filters: [],
      selection: null,
      search: '',
      scroll,
      ...rows,
    })
  }

  const showComparison = (): void => show(COMPARISON, { path: '' })
  const showSql = (): void => show(SQL, { path: '' })

  function update(id: string, change: Partial<Tab>): void {
    Object.assign(find(id) ?? {}, change)
  }

  function keepOnly(isKept: (id: string) => boolean): void {
    const place = all.value.findIndex(({ id }) => id === activeId.value)
    all.value = all.value.filter(({ id }) => isKept(id))
    if (place >= 0 && !active.value) activeId.value = (all.value[place] ?? all.value.at(-1))?.id ?? ''
  }

  const close = (id: string): void => keepOnly((other) => other !== id)

  function step(by: 1 | -1): void {
    const place = all.value.findIndex(({ id }) => id === activeId.value)
    activeId.value = all.value.at((place + by) % all.value.length)?.id ?? ''
  }

  return {
    all,
    activeId,
    active,
    find,
    add,
    show,
    showRows,
    showComparison,
    showSql,
    update,
    keepOnly,
    close,
    step,
  }
})
