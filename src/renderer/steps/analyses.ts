import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Analysis } from '../../contract/analysis.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { api } from '../connection/client.ts'
import { type Section, useTabs } from '../datasets/tabs.ts'
import { useToasts } from '../ui/toasts.ts'

export type AnalysisContent = Partial<Omit<Analysis, 'id' | 'datasetId'>>

export const useAnalyses = defineStore('analyses', () => {
  const tabs = useTabs()
  const toasts = useToasts()
  const all = shallowRef<Analysis[]>([])

  async function refresh(): Promise<void> {
    all.value = await api.documents('analysis')
  }

  function save(analysis: Analysis): void {
    const place = all.value.findIndex(({ id }) => id === analysis.id)
    all.value = place < 0 ? [...all.value, analysis] : all.value.with(place, analysis)
    void toasts.attempt('The change was not saved', () => api.saveDocument('analysis', analysis))
  }

  /** Makes a new analysis of the dataset, and shows it. */
  function open({ id: datasetId, source }: Dataset, content: AnalysisContent, section?: Section): void {
    const id = crypto.randomUUID()
    save({ id, datasetId, name: 'Analysis', steps: [], dashboard: [], ...content })
    tabs.show(datasetId, source, { analysisId: id, ...(section && { section }) })
  }

  return { all, refresh, save, open }
})
