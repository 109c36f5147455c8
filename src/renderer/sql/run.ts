import { defineStore } from 'pinia'
import { computed, shallowRef, watch } from 'vue'
import { type Failure, toFailure } from '../../contract/errors.ts'
import type { Query, SqlResult } from '../../contract/sql.ts'
import { api } from '../connection/client.ts'
import { useConnection } from '../connection/connection.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { sourceName } from '../datasets/describe.ts'
import { SQL, useTabs } from '../datasets/tabs.ts'
import { useReading } from '../opening/reading.ts'
import { freeName } from '../steps/names.ts'
import { counted, formatCount, formatDuration } from '../ui/format.ts'
import { UNTITLED, useDraft } from './draft.ts'
import { useLibrary } from './library.ts'
import { namedTable, useSqlTables } from './tables.ts'

export const formatSeconds = (seconds: number): string =>
  seconds < 10 ? `${seconds.toFixed(2)} s` : formatDuration(seconds)

/** The editor's last run. It goes on while another tab is shown. */
export const useRun = defineStore('sql-run', () => {
  const connection = useConnection()
  const datasets = useDatasets()
  const draft = useDraft()
  const library = useLibrary()
  const reading = useReading()
  const tables = useSqlTables()
  const tabs = useTabs()
  const running = shallowRef<{ startedAt: number }>()
  const result = shallowRef<SqlResult>()
  /** Its position is in `text`, which the editor then held. */
  const failed = shallowRef<{ failure: Failure; text: string }>()
  /** Of a partial result: undefined while its rows are counted, and null if that was stopped. */
  const total = shallowRef<number | null>()
  const isPartial = computed(() => result.value?.isPartial && total.value !== result.value.dataset.rows.kept)

  const isCounting = computed(() => result.value?.isPartial && total.value === undefined)

  const rowsInWords = computed(() => {
    const rows = result.value?.dataset.rows.kept ?? 0
    return isPartial.value && !total.value
      ? `${formatCount(rows)}+ rows`
      : counted(total.value ?? rows, 'row')
  })

  async function count(of: SqlResult): Promise<void> {
    const count = await api.countSql(of.dataset.source.query!).catch(() => null)
    if (result.value === of) total.value = count
  }

  async function start(
    { sql, tables: named, server, cluster }: Omit<Query, 'name'>,
    rows: 'first' | 'all',
    offset: number,
  ): Promise<void> {
    const [run, text] = [(running.value = { startedAt: Date.now() }), draft.sql]
    const isHere = !server && !cluster
    try {
      const answer = await api.runSql(sql, named, rows, { server, cluster })
      // The engine has dropped the one before, so this is shown even if a later run has started.
      ;[result.value, total.value, failed.value] = [answer, isHere ? undefined : null, undefined]
      if (rows === 'first')
        tabs.update(SQL, { filters: [], search: '', sort: [], widths: [], scroll: { row: 0, left: 0 } })
      void library.record({ sql, server, cluster }, `${rowsInWords.value} · ${formatSeconds(answer.seconds)}`)
      // A count would have someone else's server do all the work again, unasked.
      if (answer.isPartial && isHere && running.value === run) void count(answer)
    } catch (error) {
      const failure = toFailure(error)
      const isCancelled = failure.kind === 'cancelled'
      void library.record({ sql, server, cluster }, isCancelled ? 'Cancelled' : 'Failed')
      const position = failure.position === undefined || offset < 0 ? undefined : offset + failure.position
      if (running.value === run && !(isCancelled && rows === 'all'))
        failed.value = { failure: { ...failure, position }, text }
    }
    if (running.value === run) running.value = undefined
  }

  /** Runs that part of the editor's text, or all of it if the part is empty. */
  async function run({ from, to }: { from: number; to: number }): Promise<void> {
    const sql = to > from ? draft.sql.slice(from, to) : draft.sql
    await tables.loaded
    const { server, cluster } = draft
    if (sql.trim())
      await start(
        { sql, server, cluster, tables: server ? [] : tables.nameableOn(cluster).map(namedTable) },
        'first',
        to > from ? from : 0,
      )
  }

  function fetchAll(): Promise<void> {
    const query = result.value!.dataset.source.query!
    return start(query, 'all', draft.sql.indexOf(query.sql))
  }

  /** Of all the rows, by a job. */
  async function makeDataset(): Promise<void> {
    const query = result.value!.dataset.source.query!
    const taken = datasets.all
      // An earlier dataset of a server's rows may be out of date.
      .filter(({ source }) => query.server || source.query?.sql !== query.sql)
      .map(({ source }) => sourceName(source))
    const name = freeName(draft.name.trim() || UNTITLED, taken, ' ')
    await reading.read({ path: '', query: { ...query, name } }, 'front')
  }

  // Nothing should go on working unseen.
  watch(
    () => !tabs.find(SQL),
    (isClosed) => isClosed && api.cancelSql(),
  )
  watch(
    () => connection.restarts,
    () => (result.value = undefined),
  )

  return {
    running,
    result,
    failed,
    isCounting,
    isPartial,
    rowsInWords,
    run,
    fetchAll,
    makeDataset,
    cancel: () => api.cancelSql(),
  }
})
