import pLimit from 'p-limit'
import type { Api } from '../../contract/api.ts'
import type { ChartsApi } from '../../contract/charts.ts'
import type { ChecksApi } from '../../contract/checks.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { InspectApi } from '../../contract/inspect.ts'
import type { RegressionApi } from '../../contract/regression.ts'
import type { StepsApi } from '../../contract/steps.ts'
import type { ColumnProfile, View } from '../../contract/view.ts'
import { createCharts } from '../charts/api.ts'
import { createChecks } from '../checks/api.ts'
import { Subject } from '../checks/subject.ts'
import { createInspector } from '../inspect/api.ts'
import { openQueryDatabase, profileColumn } from '../profile/profiler.ts'
import { createRegression } from '../regression/api.ts'
import { sourceState, type StoredDataset, type Workspace } from '../workspace/workspace.ts'
import type { Database } from './database.ts'
import type { Pager } from './pager.ts'
import { Relation } from './relation.ts'
import { rowSetOf, type WithRows } from './row-set.ts'
import { ROW } from './sql.ts'
import { Stash } from './stash.ts'

/** Profiles can be slow, and must leave room for the grid's queries. */
const MAX_PROFILES = 2

export interface Queries
  extends
    ChartsApi,
    ChecksApi,
    InspectApi,
    RegressionApi,
    StepsApi,
    Pick<Api, 'count' | 'rows' | 'profile' | 'siteReport' | 'wikiReport'> {
  close(): Promise<void>
}

export function createQueries(workspace: Workspace): Queries {
  const lanes = new Map<string, AbortController>()
  const closing = new AbortController()
  const profiles = pLimit(MAX_PROFILES)
  const reports = pLimit(1)
  let reportDatabase: Promise<Database> | undefined
  let started: Promise<{ folder: string; database: Database; pager: Pager; stash: Stash }> | undefined

  /** Loaded on first need, so that the list of datasets does not wait for it. */
  async function start(): NonNullable<typeof started> {
    const folder = workspace.newWorkFolder()
    const [database, { Pager }] = await Promise.all([openQueryDatabase(folder), import('./pager.ts')])
    return { folder, database, pager: new Pager(database, folder), stash: new Stash(database, folder) }
  }
  const engine = (): NonNullable<typeof started> => (started ??= start())

  async function inLane<Result>(
    id: string,
    lane: string | undefined,
    work: (dataset: StoredDataset, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const stop = new AbortController()
    if (lane !== undefined) {
      lanes.get(lane)?.abort()
      lanes.set(lane, stop)
    }
    try {
      const dataset = workspace.get(id)
      const state = dataset.inPlace ? await sourceState(dataset) : 'current'
      if (state === 'changed')
        throw new SluiceError('changed', `${dataset.inPlace} has changed.`, { advice: 'Open it again.' })
      if (state === 'missing')
        throw new SluiceError('not-found', `${dataset.inPlace} is gone, and Parquet is read where it lies.`, {
          advice: 'Connect its drive, or open it in its new place.',
        })
      return await work(dataset, AbortSignal.any([stop.signal, closing.signal]))
    } finally {
      if (lane !== undefined && lanes.get(lane) === stop) lanes.delete(lane)
    }
  }

  /** Reports keep to a job's share of memory, in a database of their own. One at a time is as quick, on all cores. */
  function inReports<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    return reports(async () =>
      work(await (reportDatabase ??= engine().then(({ folder }) => openQueryDatabase(folder, true)))),
    )
  }

  async function subjectOf(dataset: StoredDataset, signal: AbortSignal): Promise<Subject> {
    const { stash } = await engine()
    return new Subject(dataset, stash, (column) => workspace.profile(dataset.revision, column), signal)
  }

  async function relationOf(
    dataset: StoredDataset,
    { selection }: View,
    signal: AbortSignal,
  ): Promise<Relation> {
    if (!selection) return new Relation(dataset)
    if (selection.report === 'checks') {
      const { markedRows } = await import('../checks/marks.ts')
      return new Relation(dataset, await markedRows(await subjectOf(dataset, signal), selection))
    }
    const { selectedPositions } = await import('../reports/selection.ts')
    const positions = await inReports((database) => selectedPositions(database, dataset, selection))
    return new Relation(dataset, { where: `${ROW} IN (${positions})` })
  }

  function profileOf(
    dataset: StoredDataset,
    column: string,
    where: string | null,
    signal: AbortSignal,
  ): Promise<ColumnProfile> {
    return profileColumn(
      workspace,
      dataset,
      column,
      where,
      (work) => profiles(async () => work((await engine()).database)),
      signal,
    )
  }

  const { close: closeInspector, ...inspector } = createInspector({
    workspace,
    about: (id, lane, work) =>
      inLane(id, lane, (dataset, signal) =>
        work({ dataset, profile: (column) => profileOf(dataset, column, null, signal) }),
      ),
  })

  const withRows: WithRows = (view, lane, work) =>
    inLane(view.datasetId, lane, async (dataset, signal) =>
      work(rowSetOf((await engine()).database, await relationOf(dataset, view, signal), view, signal)),
    )

  return {
    ...inspector,
    ...createCharts(withRows),
    ...createRegression(withRows),
    shape: () => Promise.reject(new Error('Not built.')),
    stepFacts: () => Promise.reject(new Error('Not built.')),
    ...createChecks({
      workspace,
      about: (id, lane, work) =>
        inLane(id, lane, async (dataset, signal) => work(await subjectOf(dataset, signal))),
      relationOf: ({ dataset, signal }, view) => relationOf(dataset, view, signal),
    }),
    cancelLane: async (lane) => lanes.get(lane)?.abort(),
    count: (view, lane) =>
      inLane(view.datasetId, lane, async (dataset, signal) =>
        (await engine()).pager.count(await relationOf(dataset, view, signal), view, signal),
      ),
    rows: (request) =>
      inLane(request.view.datasetId, request.lane, async (dataset, signal) =>
        (await engine()).pager.rows(await relationOf(dataset, request.view, signal), request, signal),
      ),
    profile: (view, column, lane) =>
      inLane(view.datasetId, lane, async (dataset, signal) =>
        profileOf(dataset, column, (await relationOf(dataset, view, signal)).where(view), signal),
      ),
    siteReport: ({ postsId, usersId, ...request }, part, lane) =>
      inLane(postsId, lane, async (posts, signal) => {
        const { siteReport } = await import('../reports/stack-exchange/index.ts')
        const users = usersId === undefined ? undefined : workspace.get(usersId)
        return inReports((database) => siteReport(database, { ...request, posts, users }, part, signal))
      }),
    wikiReport: (id, scope, lane) =>
      inLane(id, lane, async (dataset, signal) => {
        const { wikiReport } = await import('../reports/wiki/index.ts')
        return inReports((database) => wikiReport(database, dataset, scope, signal))
      }),
    async close() {
      closing.abort()
      await closeInspector()
      if (!started) return
      const { folder, database, pager } = await started
      await pager.close()
      database.close()
      ;(await reportDatabase)?.close()
      workspace.scratch.remove(folder)
    },
  }
}
