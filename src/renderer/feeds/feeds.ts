import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, shallowRef } from 'vue'
import type { OpenedFeed } from '../../contract/feeds/api.ts'
import type { FeedStatus } from '../../contract/feeds/feed.ts'
import { api } from '../connection/client.ts'
import { FEEDS, useTabs } from '../datasets/tabs.ts'
import { useToasts } from '../ui/toasts.ts'

/** The saved feeds, as the engine last told of them. */
export const useFeeds = defineStore('feeds', () => {
  const tabs = useTabs()
  const toasts = useToasts()
  const all = shallowRef<FeedStatus[]>([])
  const byId = computed(() => new Map(all.value.map((feed) => [feed.id, feed])))
  const shownId = useLocalStorage('shown-feed', '')
  /** Recipes that the user has yet to look over. */
  const offered = shallowRef<OpenedFeed[]>([])

  async function refresh(): Promise<void> {
    all.value = await api.feeds()
  }

  function show(id = shownId.value): void {
    shownId.value = id
    tabs.show(FEEDS, { path: '' })
  }

  /** Tells whether the change was made. If so, the list already shows it. */
  async function change(failureTitle: string, work: () => Promise<void>): Promise<boolean> {
    return Boolean(
      await toasts.attempt(failureTitle, () =>
        work()
          .then(refresh)
          .then(() => true),
      ),
    )
  }

  const stop = ({ id, name }: FeedStatus) => change(`${name} was not stopped`, () => api.stopFeed(id))

  return { all, byId, shownId, offered, refresh, show, change, stop }
})
