import { fromFailure } from '../../contract/errors.ts'
import { FIRST_ROWS, secretsOf, type SqlApi, type SqlFunction } from '../../contract/sql.ts'
import { scrubbing } from '../feeds/scrub.ts'
import { Meter } from '../jobs/meter.ts'
import type { Services } from '../services.ts'
import type { Resolve } from '../steps/shaper.ts'
import { openTable } from '../workspace/readable.ts'
import { passingDataset, type StoredDataset } from '../workspace/stored-dataset.ts'
import type { ingestQuery, QueryIngest } from './ingest-query.ts'

type Answer = Awaited<ReturnType<typeof ingestQuery>>

const RESULT_NAME = 'Result'

/** Each part is loaded on first need, so that the list of datasets does not wait for it. */
export function createSql({
  workspace,
  queue,
  secrets: findSecrets,
}: Services): SqlApi & { close(): Promise<void> } {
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

  /** SQLite holds its thread until a query ends, so only the end of a process can stop one. */
  async function inOwnProcess({ query, options, folder, limit, signal }: QueryIngest): Promise<Answer> {
    await (await import('./server-query.ts')).checkOnServer({ server: query.server!, sql: query.sql, signal })
    let answer: Answer | undefined
    const { id } = queue.start<Answer>({
      kind: 'ingest',
      datasetId: '',
      title: 'Query',
      spec: { kind: 'query', query, inputs: {}, options, folder, limit },
      finish: async (given) => ((answer = given), {}),
      cleanUp() {},
    })
    signal!.addEventListener('abort', () => void queue.cancel(id))
    if (signal!.aborted) void queue.cancel(id)
    const { failure } = await queue.ended(id)
    if (answer) return answer
    throw fromFailure(failure ?? { kind: 'cancelled', message: 'The query was cancelled.' })
  }

  function replaceResult(next?: StoredDataset): void {
    if (result) workspace.scratch.remove(result.folder)
    workspace.passing = result = next
  }

  return {
    runSql: (sql, named, rows, { server, cluster } = {}) =>
      inTurn(async (folder, signal) => {
        const { ingestQuery } = await import('./ingest-query.ts')
        const startedAt = performance.now()
        const query = {
          name: RESULT_NAME,
          sql,
          tables: named,
          ...(server && { server }),
          ...(cluster && { cluster }),
        }
        const secrets = await findSecrets(secretsOf(query))
        const limit = rows === 'first' ? FIRST_ROWS : undefined
        const job = { query, resolve, options: {}, folder, meter: new Meter(), limit, secrets, signal }
        const { table, tables } = await (server?.url.startsWith('sqlite:')
          ? inOwnProcess(job)
          : scrubbing(secrets, () => ingestQuery(job)))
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
