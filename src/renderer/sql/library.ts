import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { PastQuery, QueryPlace, SavedQuery } from '../../contract/sql.ts'
import { api } from '../connection/client.ts'
import { useToasts } from '../ui/toasts.ts'

const MAX_PAST_QUERIES = 200

type Text = Pick<SavedQuery, 'sql' | keyof QueryPlace>

/** Empty for this computer. */
export const placeKey = ({ server, cluster }: QueryPlace): string =>
  cluster ? `${cluster.url} ${cluster.storage}` : (server?.url ?? '')

const idsOf = (documents: { id: string }[]): string[] => documents.map(({ id }) => id)

/** The saved queries, and the history of those that were run. */
export const useLibrary = defineStore('sql-library', () => {
  const toasts = useToasts()
  const saved = shallowRef<SavedQuery[]>([])
  /** Oldest first. */
  const past = shallowRef<PastQuery[]>([])
  const loaded = Promise.all([api.documents('query'), api.documents('past-query')]).then(
    (lists) => ([saved.value, past.value] = lists),
  )

  const change = (work: () => Promise<unknown>): Promise<unknown> =>
    toasts.attempt('The change was not saved', () => loaded.then(work))

  const save = (query: SavedQuery): Promise<unknown> =>
    change(() => {
      saved.value = [...saved.value.filter(({ id }) => id !== query.id), query]
      return api.saveDocument('query', query)
    })

  /** It takes the place of an earlier run of the same text. */
  const record = ({ sql, server, cluster }: Text, outcome: string): Promise<unknown> =>
    change(() => {
      const entry = { id: crypto.randomUUID(), sql, server, cluster, outcome, ranAt: Date.now() }
      const kept = past.value
        .filter((other) => other.sql !== sql || placeKey(other) !== placeKey(entry))
        .slice(1 - MAX_PAST_QUERIES)
      const dropped = past.value.filter((other) => !kept.includes(other))
      past.value = [...kept, entry]
      return Promise.all([
        api.saveDocument('past-query', entry),
        api.removeDocuments('past-query', idsOf(dropped)),
      ])
    })

  /** Puts a text that is about to go into the history, unless it can be found elsewhere. */
  async function preserve({ sql, ...place }: Text, outcome: string): Promise<void> {
    await loaded
    const isKept = [...saved.value, ...past.value].some((other) => other.sql.trim() === sql.trim())
    if (sql.trim() && !isKept) await record({ sql, ...place }, outcome)
  }

  const remove = ({ id, name, ...text }: SavedQuery): Promise<unknown> =>
    change(() => {
      saved.value = saved.value.filter((other) => other.id !== id)
      return Promise.all([preserve(text, `Was saved as ${name}`), api.removeDocuments('query', [id])])
    })

  const clearHistory = (): Promise<unknown> =>
    change(() => {
      const ids = idsOf(past.value)
      past.value = []
      return api.removeDocuments('past-query', ids)
    })

  return { saved, past, save, record, preserve, remove, clearHistory }
})
