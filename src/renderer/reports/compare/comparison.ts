import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed } from 'vue'
import { useDatasets } from '../../datasets/datasets.ts'

/** Which of the workspace's sites are compared, and how. A site that is opened later joins in. */
export const useComparison = defineStore('comparison', () => {
  const datasets = useDatasets()
  const leftOut = useLocalStorage<string[]>('comparison-left-out', [])
  const withoutOwnAnswers = useLocalStorage('comparison-without-own-answers', false)
  const sites = computed(() => datasets.sites.filter(({ key }) => !leftOut.value.includes(key)))

  function keepOnly(keys: string[]): void {
    leftOut.value = datasets.sites.map(({ key }) => key).filter((key) => !keys.includes(key))
  }

  return { sites, withoutOwnAnswers, keepOnly }
})
