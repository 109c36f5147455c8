import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed } from 'vue'
import type { Server } from '../../contract/feeds/server.ts'
import type { SavedQuery } from '../../contract/sql.ts'
import { useTabs } from '../datasets/tabs.ts'
import { freeName } from '../steps/names.ts'
import { useToasts } from '../ui/toasts.ts'
import { useLibrary } from './library.ts'
import { useSqlTables } from './tables.ts'

export const UNTITLED = 'Query'

/** What is in the editor. */
export const useDraft = defineStore('sql-draft', () => {
  const tabs = useTabs()
  const library = useLibrary()
  const toasts = useToasts()
  const sql = useLocalStorage('sql-text', '')
  const name = useLocalStorage('sql-name', '')
  const savedId = useLocalStorage('sql-saved-as', '')
  const serverJson = useLocalStorage('sql-server', '')
  /** Where it runs, if not in the workspace. */
  const server = computed({
    get: (): Server | undefined => (serverJson.value ? JSON.parse(serverJson.value) : undefined),
    set: (chosen) => (serverJson.value = chosen ? JSON.stringify(chosen) : ''),
  })
  const saved = computed(() => library.saved.find(({ id }) => id === savedId.value))
  const isSaved = computed(
    () =>
      saved.value?.sql === sql.value &&
      saved.value.name === name.value &&
      saved.value.server?.url === server.value?.url,
  )

  /** What it replaces can be had again from the history. */
  function edit(query: Partial<SavedQuery>): void {
    void library.preserve({ sql: sql.value, server: server.value }, 'Not run')
    ;[sql.value, name.value, savedId.value] = [query.sql ?? '', query.name ?? '', query.id ?? '']
    server.value = query.server
    tabs.showSql()
  }

  async function startOn(tableId: string): Promise<void> {
    const tables = useSqlTables()
    await tables.loaded
    edit({ sql: `SELECT *\nFROM ${tables.all.find(({ id }) => id === tableId)!.name}\n` })
  }

  async function save(): Promise<void> {
    const id = (savedId.value ||= crypto.randomUUID())
    const taken = library.saved.filter((other) => other.id !== id).map((other) => other.name)
    name.value = freeName(name.value.trim() || UNTITLED, taken, ' ')
    await library.save({ id, name: name.value, sql: sql.value, server: server.value })
    toasts.confirm(`Saved ${name.value}`)
  }

  return { sql, name, server, savedId, isSaved, edit, startOn, save }
})
