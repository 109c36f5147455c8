import { promiseTimeout } from '@vueuse/core'
import { ref, watch } from 'vue'
import { useCatalog } from '../catalog/catalog.ts'
import { api } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useTabs } from '../datasets/tabs.ts'
import { useJobs } from '../jobs/jobs.ts'
import { useLayout } from '../shell/layout.ts'
import { useFeeds } from './feeds.ts'

/** After a read, this many times its length passes before the next, so that a busy feed leaves the cores free. */
const REST = 3

/** Brings a feed's dataset up to date while it is shown. */
export function useFollowing(): void {
  const [catalog, datasets, feeds, jobs, layout, tabs] = [
    useCatalog(),
    useDatasets(),
    useFeeds(),
    useJobs(),
    useLayout(),
    useTabs(),
  ]
  const isBusy = ref(false)
  /** A read that failed or was cancelled is not tried again until there is news. */
  let tried = ''

  function news(): string {
    const dataset = datasets.byId.get(tabs.activeId)
    if (isBusy.value || layout.dialog || dataset?.sourceState !== 'changed') return ''
    const { path } = dataset.source
    const isFeeds = feeds.all.some(({ datasetFolder }) => datasetFolder === path)
    return isFeeds ? `${dataset.id} ${catalog.byPath.get(path)?.revision}` : ''
  }

  watch(news, async (now) => {
    if (!now || now === tried) return
    ;[tried, isBusy.value] = [now, true]
    const startedAt = performance.now()
    // The bar over the table still offers to read it again, and then tells why that fails.
    await api
      .open(tabs.active!.source)
      .then(({ job }) => job && jobs.ended(job))
      .catch(console.warn)
    await promiseTimeout(REST * (performance.now() - startedAt))
    isBusy.value = false
  })
}
