import { defineStore } from 'pinia'
import { computed, reactive } from 'vue'
import { type Failure, toFailure } from '../../contract/errors.ts'
import type { Feed, FeedSettings } from '../../contract/feeds/feed.ts'
import { plainCopy } from '../../contract/plain-copy.ts'
import { api } from '../connection/client.ts'
import { useFeeds } from './feeds.ts'

const copyOf = ({ id, name, schedule, settings }: Feed): Feed => plainCopy({ id, name, schedule, settings })

/** The same whatever the order of its keys. */
export const contentOf = ({ schedule, settings }: Feed): string =>
  JSON.stringify([schedule, settings], (_key, value) =>
    value instanceof Object && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  )

/**
 * Feeds as they are being edited. They stay in memory until they are saved, so that a schedule never runs a
 * half-typed one, and a password pasted into an address never reaches the disk.
 */
export const useFeedDrafts = defineStore('feed-drafts', () => {
  const feeds = useFeeds()
  const drafts = reactive(new Map<string, Feed>())
  /** Why a draft was last refused. */
  const refusals = reactive(new Map<string, Failure>())
  const listed = computed((): Feed[] => [
    ...feeds.all,
    ...[...drafts.values()].filter(({ id }) => !feeds.byId.has(id)),
  ])

  function draftOf(feed: Feed): Feed {
    if (!drafts.has(feed.id)) drafts.set(feed.id, copyOf(feed))
    return drafts.get(feed.id)!
  }

  function isUnsaved(id: string): boolean {
    const [draft, saved] = [drafts.get(id), feeds.byId.get(id)]
    return draft !== undefined && (!saved || contentOf(draft) !== contentOf(saved))
  }

  function freeName(wanted: string): string {
    const taken = new Set(listed.value.map(({ name }) => name))
    let name = wanted
    for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`
    return name
  }

  /** Shows a new feed, which is not saved yet. */
  function add(name: string, settings: FeedSettings): void {
    feeds.show(draftOf({ id: crypto.randomUUID(), name: freeName(name), settings }).id)
  }

  function discard(id: string): void {
    drafts.delete(id)
    refusals.delete(id)
  }

  /** Tells whether the feed is now saved as it is shown. */
  async function save(id: string): Promise<boolean> {
    refusals.delete(id)
    if (!isUnsaved(id)) return true
    try {
      const sent = copyOf(drafts.get(id)!)
      await api.saveFeed(sent)
      await feeds.refresh()
      // The engine may have filled in what was left out.
      if (contentOf(drafts.get(id)!) === contentOf(sent)) drafts.set(id, copyOf(feeds.byId.get(id)!))
      return true
    } catch (error) {
      refusals.set(id, toFailure(error))
      return false
    }
  }

  /** Takes effect at once, whatever else is unsaved. */
  async function rename(feed: Feed, name: string): Promise<void> {
    const saved = feeds.byId.get(feed.id)
    if (!saved || (await feeds.change('It was not renamed', () => api.saveFeed({ ...saved, name }))))
      draftOf(feed).name = name
  }

  return { listed, refusals, draftOf, isUnsaved, freeName, add, discard, save, rename }
})
