import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Analysis } from '../../contract/analysis.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { api } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { type Section, useTabs } from '../datasets/tabs.ts'
import { useLayout } from '../shell/layout.ts'
import { useToasts } from '../ui/toasts.ts'
import { type Renames, renamesOf, withNamesFollowed } from './follow-steps.ts'
import { createHistory, type Direction } from './history.ts'
import { freeName } from './names.ts'

export type AnalysisContent = Partial<Omit<Analysis, 'id' | 'datasetId'>>

export const useAnalyses = defineStore('analyses', () => {
  const layout = useLayout()
  const tabs = useTabs()
  const toasts = useToasts()
  const all = shallowRef<Analysis[]>([])
  const history = createHistory<Analysis>()

  /** By analysis: the renames that its charts go by, while they lag behind its steps. */
  const chartedRenames = new Map<string, Renames>()

  const of = (datasetId: string): Analysis[] => all.value.filter((other) => other.datasetId === datasetId)

  async function refresh(): Promise<void> {
    all.value = await api.documents('analysis')
  }

  function store(analysis: Analysis): void {
    const place = all.value.findIndex(({ id }) => id === analysis.id)
    all.value = place < 0 ? [...all.value, analysis] : all.value.with(place, analysis)
    void toasts.attempt('The change was not saved', () => api.saveDocument('analysis', analysis))
  }

  /** One that is not stored until it is changed or opened. */
  function blank(datasetId: string, name = 'Analysis'): Analysis {
    const taken = of(datasetId).map((other) => other.name)
    return { id: crypto.randomUUID(), datasetId, name: freeName(name, taken, ' '), steps: [], dashboard: [] }
  }

  /** A change that can be undone. */
  function change(before: Analysis, content: AnalysisContent): void {
    // A copy, so that no form can alter a state of the history afterwards.
    const after = JSON.stringify({ ...before, ...content })
    if (after === JSON.stringify(before)) return
    history.record(before)
    store(JSON.parse(after))
    if (content.steps && !content.dashboard) void followRenames(before).catch(console.warn)
  }

  /**
   * Keeps the charts on their columns when steps rename those. It waits for steps that work, since a name that is
   * being typed may be empty, or another column's.
   */
  async function followRenames({ id, datasetId, steps: earlier }: Analysis): Promise<void> {
    const latest = (): Analysis | undefined => all.value.find((other) => other.id === id)
    const { steps, chart, dashboard, model } = latest()!
    const before = chartedRenames.get(id) ?? renamesOf(earlier)
    if (!chart && !model && dashboard.length === 0) return
    if (JSON.stringify([...before]) === JSON.stringify([...renamesOf(steps)]))
      return void chartedRenames.delete(id)
    chartedRenames.set(id, before)
    const shape = await api.shape(datasetId, steps)
    const now = latest()
    if (!now || shape.failure || JSON.stringify(now.steps) !== JSON.stringify(steps)) return
    if (!chartedRenames.delete(id)) return
    const columns = shape.columns.at(-1) ?? useDatasets().byId.get(datasetId)?.columns ?? []
    store(
      withNamesFollowed(
        now,
        before,
        columns.map(({ name }) => name),
      ),
    )
  }

  /** For a change that the earlier states would not fit. */
  function replace(analysis: Analysis): void {
    history.forget(analysis.id)
    chartedRenames.delete(analysis.id)
    store(analysis)
  }

  function travel(direction: Direction, now: Analysis): void {
    const target = history.travel(direction, now)
    chartedRenames.delete(now.id)
    if (target) store(target)
  }

  /** The tab's filters and order were about another result, so they go. */
  function show({ id, source }: Dataset, analysisId?: string, section?: Section): void {
    const unfiltered = { filters: [], search: '', selection: null, sort: [], scroll: { row: 0, left: 0 } }
    tabs.show(id, source, { analysisId, previewed: undefined, ...unfiltered, ...(section && { section }) })
  }

  /** Makes a new analysis of the dataset, and shows it. */
  function open(dataset: Dataset, content: AnalysisContent, section?: Section): void {
    const { id, datasetId, name, ...empty } = blank(dataset.id, content.name)
    store({ ...empty, ...content, id, datasetId, name })
    show(dataset, id, section)
    if (content.steps?.length) layout.stepsOpen = true
  }

  function remove(dataset: Dataset, id: string): void {
    all.value = all.value.filter((other) => other.id !== id)
    history.forget(id)
    show(dataset, of(dataset.id).at(-1)?.id)
    void toasts.attempt('The analysis was not deleted', () => api.removeDocuments('analysis', [id]))
  }

  return { all, of, refresh, blank, change, replace, can: history.can, travel, show, open, remove }
})
