import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { ref } from 'vue'
import { type ComparisonRequest, USUAL_CHOICES } from '../../contract/format-comparison.ts'
import { api } from '../connection/client.ts'
import { useJobs } from '../jobs/jobs.ts'
import { useToasts } from '../ui/toasts.ts'

export const useFormatComparison = defineStore('format-comparison', () => {
  const jobs = useJobs()
  const toasts = useToasts()
  const choices = useLocalStorage('compare-formats', [...USUAL_CHOICES])
  /** Of the dataset for which one is being set up. */
  const datasetId = ref<string>()
  const shownJobId = ref<string>()

  function setUp(id?: string): void {
    ;[datasetId.value, shownJobId.value] = [id, undefined]
  }

  async function start(id: string, request: ComparisonRequest): Promise<void> {
    const job = await toasts.attempt('Nothing was compared', () => api.compareFormats(id, request))
    if (!job) return
    jobs.track(job)
    shownJobId.value = job.id
  }

  return { choices, datasetId, shownJobId, setUp, start, close: () => setUp() }
})
