import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Analysis } from '../../contract/analysis.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { api } from '../connection/client.ts'
import { type Section, useTabs } from '../datasets/tabs.ts'
import { useLayout } from '../shell/layout.ts'
import { useToasts } from '../ui/toasts.ts'
import { createHistory, type Direction } from './history.ts'
import { freeName } from './names.ts'

export type AnalysisContent = Partial<Omit<Analysis, 'id' | 'datasetId'>>

export const useAnalyses = defineStore('analyses', () => {
  const layout = useLayout()
  const tabs = useTabs()
  const toasts = useToasts()
  const all = shallowRef<Analysis[]>([])
  const history = createHistory<Analysis>()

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
  }

  /** For a change that the earlier states would not fit. */
  function replace(analysis: Analysis): void {
    history.forget(analysis.id)
    store(analysis)
  }

  function travel(direction: Direction, now: Analysis): void {
    const target = history.travel(direction, now)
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
