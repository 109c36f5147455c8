import { defineStore } from 'pinia'
import { computed, watch } from 'vue'
import type { FeedSettings } from '../../contract/feeds/feed.ts'
import type { SourceColumn, SourceTable } from '../../contract/feeds/import.ts'
import { addressOf, type Server, tableLabel } from '../../contract/feeds/server.ts'
import type { Sink } from '../../contract/feeds/sink.ts'
import { spelledName } from '../../contract/sql.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { useFeeds } from '../feeds/feeds.ts'
import { useSecrets } from '../feeds/secrets.ts'
import { useDraft } from './draft.ts'

function serversOf(settings: FeedSettings): Server[] {
  const sink = (settings as { sink?: Sink }).sink
  return [...('server' in settings ? [settings.server] : []), ...(sink?.to === 'table' ? [sink.server] : [])]
}

/** The server that the editor's query runs on, if it is not the workspace. */
export const useSqlServer = defineStore('sql-server', () => {
  const draft = useDraft()
  const feeds = useFeeds()
  const secrets = useSecrets()
  /** Those that saved feeds name, and the query's own. */
  const all = computed(() => {
    const named = [
      ...feeds.all.flatMap(({ settings }) => serversOf(settings)),
      ...(draft.server ? [draft.server] : []),
    ]
    return [...new Map(named.map((server) => [server.url, server])).values()]
  })
  const address = computed(() => draft.server && addressOf(draft.server))

  const described = new Map<string, Promise<SourceColumn[]>>()
  const listing = useQuery(
    () => ({ server: draft.server, changes: secrets.changes }),
    async ({ server }) => {
      described.clear()
      return server ? (await api.importTables(server)).filter(({ name }) => !name.startsWith('_sluice_')) : []
    },
  )
  watch(
    () => draft.server?.url,
    () => (listing.result.value = undefined),
  )

  function columnsOf({ schema, name }: SourceTable): Promise<SourceColumn[]> {
    const table = { schema, name }
    const key = JSON.stringify(table)
    if (!described.has(key))
      described.set(
        key,
        api.importColumns(draft.server!, { table }).then(({ columns }) => columns),
      )
    return described.get(key)!
  }

  /** As one would type it there. */
  function spell(name: string): string {
    const kind = address.value?.kind
    const bare =
      kind === 'postgresql' ? /^[a-z_][a-z\d_]*$/ : kind === 'oracle' ? /^[A-Z][A-Z\d_]*$/ : /^\w+$/
    // More words are reserved there than in DuckDB.
    const isBare =
      bare.test(name) &&
      spelledName(name) === name &&
      !/^(key|index|rank|range|rows?|user|groups?|change|condition|read|release|interval|values)$/i.test(name)
    const mark = kind === 'mysql' || draft.cluster ? '`' : '"'
    const inner = kind === 'clickhouse' ? name.replace(/["\\]/g, '\\$&') : name.replaceAll(mark, mark + mark)
    return isBare ? name : mark + inner + mark
  }

  /** Without a schema where the server would look anyway. */
  function pathOf({ schema, name }: SourceTable): string[] {
    const own = address.value as { kind: string; database?: string }
    const usual =
      own.kind === 'postgresql' ? 'public' : own.database || (own.kind === 'clickhouse' && 'default')
    return schema && schema !== usual ? [schema, name] : [name]
  }

  const tables = computed(() =>
    (draft.server ? (listing.result.value ?? []) : []).map((table) => ({
      ...table,
      key: tableLabel(table),
      label: pathOf(table).join('.'),
      spelled: pathOf(table).map(spell).join('.'),
    })),
  )

  const { loading, failure, retry: refresh } = listing
  return { all, tables, loading, failure, refresh, columnsOf, spell }
})

export type ServerTable = ReturnType<typeof useSqlServer>['tables'][number]
