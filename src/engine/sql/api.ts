import { FIRST_ROWS, type SqlApi, type SqlFunction } from '../../contract/sql.ts'
import { Meter } from '../jobs/meter.ts'
import type { Services } from '../services.ts'
import type { Resolve } from '../steps/shaper.ts'
import { openTable } from '../workspace/readable.ts'
import { passingDataset, type StoredDataset } from '../workspace/workspace.ts'

const RESULT_NAME = 'Result'

/** Each part is loaded on first need, so that the list of datasets does not wait for it. */
export function createSql({ workspace }: Services): SqlApi & { close(): Promise<void> } {
  const resolve: Resolve = ({ source }) => openTable(workspace, source)
  let running: { stop: AbortController; ended: Promise<unknown> } | undefined
  let result: StoredDataset | undefined
  let functions: Promise<SqlFunction[]> | undefined

  /** One at a time, since each may take all the memory that queries get. Its folder goes unless it holds the result. */
  function inTurn<Result>(work: (folder: string, signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const stop = new AbortController()
    const done = cancelSql().then(() => {
      const folder = workspace.newWorkFolder()
      return work(folder, stop.signal).finally(() => {
        if (folder !== result?.folder) workspace.scratch.remove(folder)
      })
    })
    running = { stop, ended: Promise.allSettled([done]) }
    return done
  }

  async function cancelSql(): Promise<void> {
    running?.stop.abort()
    await running?.ended
  }

  function replaceResult(next?: StoredDataset): void {
    if (result) workspace.scratch.remove(result.folder)
    workspace.passing = result = next
  }

  return {
    runSql: (sql, named, rows) =>
      inTurn(async (folder, signal) => {
        const { ingestQuery } = await import('./ingest-query.ts')
        const startedAt = performance.now()
        const query = { name: RESULT_NAME, sql, tables: named }
        const limit = rows === 'first' ? FIRST_ROWS : undefined
        const job = { query, resolve, options: {}, folder, meter: new Meter(), limit, signal }
        const { table, tables } = await ingestQuery(job)
        const source = { path: '', query: { ...query, tables } }
        const id = crypto.randomUUID()
        const dataset = { ...passingDataset(table, source, {}, folder), id, revision: id }
        replaceResult(dataset)
        return {
          dataset: { ...dataset, name: RESULT_NAME, sourceState: 'current' },
          isPartial: table.rows.kept === limit,
          seconds: (performance.now() - startedAt) / 1000,
        }
      }),
    countSql: (query) =>
      inTurn(async (folder, signal) => {
        const { BoundQuery } = await import('./bound-query.ts')
        using bound = await BoundQuery.open(query, resolve, folder, signal)
        return await bound.count()
      }),
    cancelSql,
    sqlFunctions: () =>
      (functions ??= import('./functions.ts').then(({ listFunctions }) => {
        const folder = workspace.newWorkFolder()
        return listFunctions(folder).finally(() => workspace.scratch.remove(folder))
      })),
    async close() {
      await Promise.allSettled([cancelSql(), functions])
      replaceResult()
    },
  }
}
