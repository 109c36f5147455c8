import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { useTabs } from '../datasets/tabs.ts'
import type { Brushes } from './brushes.ts'

export type Page = 'chart' | 'dashboard'

/** How a tab's charts are being looked at, as opposed to what its analysis keeps. */
export interface ChartChoices {
  /** It holds for as long as `since` names the same analysis and chart, so that a chart opened from elsewhere shows. */
  shown?: { since: string; page: Page; editing?: string }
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
