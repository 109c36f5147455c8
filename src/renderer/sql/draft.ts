import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, type WritableComputedRef } from 'vue'
import type { Cluster } from '../../contract/cluster.ts'
import type { Server } from '../../contract/feeds/server.ts'
import type { QueryPlace, SavedQuery } from '../../contract/sql.ts'
import { useTabs } from '../datasets/tabs.ts'
import { freeName } from '../steps/names.ts'
import { useToasts } from '../ui/toasts.ts'
import { placeKey, useLibrary } from './library.ts'
import { useSqlTables } from './tables.ts'

export const UNTITLED = 'Query'

function storedJson<Value>(key: string): WritableComputedRef<Value | undefined> {
  const json = useLocalStorage(key, '')
  return computed({
    get: () => (json.value ? JSON.parse(json.value) : undefined),
    set: (value) => (json.value = value ? JSON.stringify(value) : ''),
  })
}

/** What is in the editor. */
export const useDraft = defineStore('sql-draft', () => {
  const tabs = useTabs()
  const library = useLibrary()
  const toasts = useToasts()
  const sql = useLocalStorage('sql-text', '')
  const name = useLocalStorage('sql-name', '')
  const savedId = useLocalStorage('sql-saved-as', '')
  const server = storedJson<Server>('sql-server')
  const cluster = storedJson<Cluster>('sql-cluster')
  const place = computed({
    get: (): QueryPlace => ({ server: server.value, cluster: cluster.value }),
    set: (chosen) => ([server.value, cluster.value] = [chosen.server, chosen.cluster]),
  })
  const saved = computed(() => library.saved.find(({ id }) => id === savedId.value))
  const isSaved = computed(
    () =>
      saved.value?.sql === sql.value &&
      saved.value.name === name.value &&
      placeKey(saved.value) === placeKey(place.value),
  )

  /** What it replaces can be had again from the history. */
  function edit(query: Partial<SavedQuery>): void {
    void library.preserve({ sql: sql.value, ...place.value }, 'Not run')
    ;[sql.value, name.value, savedId.value] = [query.sql ?? '', query.name ?? '', query.id ?? '']
    place.value = query
    tabs.showSql()
  }

  async function startOn(tableId: string): Promise<void> {
    const tables = useSqlTables()
    await tables.loaded
    const { name, dataset } = tables.all.find(({ id }) => id === tableId)!
    edit({ sql: `SELECT *\nFROM ${name}\n`, cluster: dataset.source.cluster })
  }

  async function save(): Promise<void> {
    const id = (savedId.value ||= crypto.randomUUID())
    const taken = library.saved.filter((other) => other.id !== id).map((other) => other.name)
    name.value = freeName(name.value.trim() || UNTITLED, taken, ' ')
    await library.save({ id, name: name.value, sql: sql.value, ...place.value })
    toasts.confirm(`Saved ${name.value}`)
  }

  return { sql, name, server, cluster, place, savedId, isSaved, edit, startOn, save }
})
