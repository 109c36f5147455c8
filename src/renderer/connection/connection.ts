import { defineStore } from 'pinia'
import { ref } from 'vue'
import { type Failure, toFailure } from '../../contract/errors.ts'
import { useCatalog } from '../catalog/catalog.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { SCREEN_TITLES, useTabs } from '../datasets/tabs.ts'
import { useFeeds } from '../feeds/feeds.ts'
import { useJobs } from '../jobs/jobs.ts'
import { useUnfinished } from '../jobs/unfinished.ts'
import { useAnalyses } from '../steps/analyses.ts'
import { useToasts } from '../ui/toasts.ts'
import { api, connectEngine } from './client.ts'

/** Keeps the stores in step with the engine. */
export const useConnection = defineStore('connection', () => {
  const analyses = useAnalyses()
  const catalog = useCatalog()
  const datasets = useDatasets()
  const feeds = useFeeds()
  const jobs = useJobs()
  const tabs = useTabs()
  const toasts = useToasts()
  const unfinished = useUnfinished()
  const ready = ref(false)
  /** Why the workspace did not open. */
  const failure = ref<Failure>()
  /** Views watch this to ask again for what a crash interrupted. */
  const restarts = ref(0)

  async function connected(): Promise<void> {
    try {
      await Promise.all([
        datasets.refresh(),
        jobs.refresh(),
        catalog.refresh(),
        analyses.refresh(),
        unfinished.refresh(),
      ])
      const refused = await api.refusedDocuments()
      const message = refused.map((each) => each.message).join(' ')
      if (message) toasts.fail('Some saved work cannot be opened', { ...refused[0], message })
      tabs.keepOnly(
        (id) =>
          SCREEN_TITLES.has(id) ||
          Boolean(tabs.find(id)?.page) ||
          datasets.byId.has(id) ||
          jobs.ingestOf(id) !== undefined,
      )
      failure.value = undefined
    } catch (error) {
      failure.value = toFailure(error)
    }
    // A fault in a feed keeps nothing else from opening.
    if (!failure.value) await toasts.attempt('The feeds did not load', feeds.refresh)
    if (ready.value) restarts.value++
    ready.value = true
  }

  connectEngine({
    connected,
    jobChanged: jobs.update,
    datasetsChanged: (all) => (datasets.all = all),
    storesChanged: catalog.update,
    feedsChanged: (all) => (feeds.all = all),
    stopped(cause) {
      jobs.failRunning(cause)
      toasts.fail('The engine was interrupted', cause)
    },
  })
  // A source may have changed, or a store been unplugged, while the user was in another program.
  window.addEventListener(
    'focus',
    () => ready.value && Promise.all([datasets.refresh(), catalog.refresh()]).catch(console.warn),
  )

  return { ready, failure, restarts }
})
