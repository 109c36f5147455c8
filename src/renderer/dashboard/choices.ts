import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { useTabs } from '../datasets/tabs.ts'
import type { Brushes } from './brushes.ts'

export type Page = 'chart' | 'dashboard'

/** How a tab's charts are being looked at, as opposed to what its analysis keeps. */
interface ChartChoices {
  /** It holds until the unpinned chart changes, so that one that is opened from elsewhere, or undone, is seen. */
  shown?: { analysisId: string; unpinned: string; page: Page; editing?: string }
  brushes?: Brushes
}

export const useChartChoices = defineStore('chart-choices', () => {
  const tabs = useTabs()
  const byTab = useLocalStorage<Record<string, ChartChoices>>('chart-choices', {})

  function change(tabId: string, choices: ChartChoices): void {
    const open = Object.entries(byTab.value).filter(([id]) => tabs.find(id))
    byTab.value = { ...Object.fromEntries(open), [tabId]: { ...byTab.value[tabId], ...choices } }
  }

  return { byTab, change }
})
