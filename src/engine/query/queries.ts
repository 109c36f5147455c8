import pLimit, { type LimitFunction } from 'p-limit'
import type { Api } from '../../contract/api.ts'
import type { ChartsApi } from '../../contract/charts.ts'
import type { ChecksApi } from '../../contract/checks.ts'
import type { InspectApi } from '../../contract/inspect.ts'
import type { RegressionApi } from '../../contract/regression.ts'
import type { StepsApi } from '../../contract/steps.ts'
import type { ColumnProfile, View } from '../../contract/view.ts'
import { createCharts } from '../charts/api.ts'
import { createChecks } from '../checks/api.ts'
import { Subject } from '../checks/subject.ts'
import { Clusters } from '../cluster/query/clusters.ts'
import type { Watch } from '../cluster/query/tray.ts'
import { notOnThisComputer } from '../cluster/table.ts'
import { sourceName } from '../ingest/table.ts'
import { createInspector } from '../inspect/api.ts'
import { openQueryDatabase, profileColumn, queryMegabytes } from '../profile/profiler.ts'
import { createRegression } from '../regression/api.ts'
import type { Shaper } from '../steps/shaper.ts'
import { readable, whileUnchanged } from '../workspace/in-place.ts'
import { openTable } from '../workspace/readable.ts'
import type { StoredDataset } from '../workspace/stored-dataset.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Database } from './database.ts'
import type { Pager } from './pager.ts'
import { Relation, type Subset } from './relation.ts'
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
  shaper(): Promise<Shaper>
  close(): Promise<void>
}

interface ViewSource {
  dataset: StoredDataset
  database: Database
  pager: Pager
  stash: Stash
  relation: Relation
  /** After steps: the dataset's name for each column that they left as it was. */
  untouched?: Map<string, string>
}

/** Work on this computer does not wait for work on a cluster. */
function turns(atOnce: number): (dataset: StoredDataset) => LimitFunction {
  const [local, remote] = [pLimit(atOnce), pLimit(atOnce)]
  return ({ onCluster }) => (onCluster ? remote : local)
}

export function createQueries(workspace: Workspace, watch: Watch): Queries {
  const clusters = new Clusters((needs) => workspace.stores.buckets.secrets(needs))
  const lanes = new Map<string, AbortController>()
  const closing = new AbortController()
  const [profiles, reports] = [turns(MAX_PROFILES), turns(1)]
  let reportDatabase: Promise<Database> | undefined
  let started: Promise<{ folder: string; database: Database; pager: Pager; stash: Stash }> | undefined
  let startedShaping: Promise<{ shaper: Shaper; pager: Pager }> | undefined

  /** Loaded on first need, so that the list of datasets does not wait for it. */
  async function start(): NonNullable<typeof started> {
    const folder = workspace.newWorkFolder()
    const [database, { Pager }] = await Promise.all([
      openQueryDatabase(folder, clusters),
      import('./pager.ts'),
    ])
    return { folder, database, pager: new Pager(database, folder), stash: new Stash(database, folder) }
  }
  const engine = (): NonNullable<typeof started> => (started ??= start())

  async function startShaping(): NonNullable<typeof startedShaping> {
    const [{ folder }, { Pager }, { Shaper }] = await Promise.all([
      engine(),
      import('./pager.ts'),
      import('../steps/shaper.ts'),
    ])
    const shaper = await Shaper.open(
      folder,
      queryMegabytes(),
      ({ source }) => openTable(workspace, source),
      clusters,
    )
    return { shaper, pager: new Pager(shaper.database, folder) }
  }
  const shaping = (): NonNullable<typeof startedShaping> => (startedShaping ??= startShaping())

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
      const dataset = clusters.mount(await readable(workspace.get(id)))
      const run = (): Promise<Result> => work(dataset, AbortSignal.any([stop.signal, closing.signal]))
      return await (dataset.onCluster
        ? watch({ id, title: sourceName(dataset.source) }, stop, run)
        : whileUnchanged([dataset], run))
    } finally {
      if (lane !== undefined && lanes.get(lane) === stop) lanes.delete(lane)
    }
  }

  /** Reports keep to a job's share of memory, in a database of their own. One at a time is as quick, on all cores. */
  function inReports<Result>(
    dataset: StoredDataset,
    work: (database: Database) => Promise<Result>,
  ): Promise<Result> {
    return reports(dataset)(async () =>
      work(
        await (reportDatabase ??= engine().then(({ folder }) => openQueryDatabase(folder, clusters, true))),
      ),
    )
  }

  async function subjectOf(dataset: StoredDataset, signal: AbortSignal): Promise<Subject> {
    if (dataset.onCluster) throw notOnThisComputer(dataset.onCluster)
    const { stash } = await engine()
    return new Subject(dataset, stash, (column) => workspace.profile(dataset.revision, column), signal)
  }

  async function selectedBy(
    dataset: StoredDataset,
    { selection }: View,
    signal: AbortSignal,
  ): Promise<Subset | undefined> {
    if (!selection) return undefined
    if (selection.report === 'checks') {
      const { markedRows } = await import('../checks/marks.ts')
      return markedRows(await subjectOf(dataset, signal), selection)
    }
    const { selectedPositions } = await import('../reports/selection.ts')
    const positions = await inReports(dataset, (database) =>
      selectedPositions(database, dataset, selection, signal),
    )
    return { where: `${ROW} IN (${positions})` }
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
      (work) => profiles(dataset)(async () => work((await engine()).database)),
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

  /** Where a view's rows are to be had. */
  async function sourceOf(dataset: StoredDataset, view: View, signal: AbortSignal): Promise<ViewSource> {
    const selected = await selectedBy(dataset, view, signal)
    const { steps = [] } = view
    if (steps.every(({ disabled }) => disabled))
      return { ...(await engine()), dataset, relation: new Relation(dataset, selected) }
    const { shaper, pager } = await shaping()
    const result = await shaper.result({ table: dataset, steps, where: selected?.where }, signal)
    return { dataset, database: shaper.database, stash: shaper.stash, pager, ...result }
  }

  function inView<Result>(
    view: View,
    lane: string | undefined,
    work: (source: ViewSource, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    return inLane(view.datasetId, lane, async (dataset, signal) =>
      work(await sourceOf(dataset, view, signal), signal),
    )
  }

  const withRows: WithRows = (view, lane, work) =>
    inView(view, lane, ({ database, relation }, signal) => work(rowSetOf(database, relation, view, signal)))

  async function profile(
    dataset: StoredDataset,
    view: View,
    column: string,
    signal: AbortSignal,
  ): Promise<ColumnProfile> {
    // A stored profile needs no database.
    if (!view.steps?.length)
      return profileOf(
        dataset,
        column,
        new Relation(dataset, await selectedBy(dataset, view, signal)).where(view),
        signal,
      )
    const { database, relation, untouched } = await sourceOf(dataset, view, signal)
    const where = relation.where(view)
    const original = untouched ? untouched.get(column) : column
    if (original !== undefined && !where) return profileOf(dataset, original, null, signal)
    const { profileByQuery } = await import('../profile/from-query.ts')
    return profiles(dataset)(() =>
      profileByQuery(database, relation.from, where, relation.column(column), signal),
    )
  }

  return {
    ...inspector,
    ...createCharts(withRows),
    ...createRegression(withRows),
    shape: (id, steps, lane) =>
      inLane(id, lane, async (dataset, signal) => (await shaping()).shaper.shape(dataset, steps, signal)),
    stepFacts: (id, steps, lane) =>
      inLane(id, lane, async (dataset, signal) => (await shaping()).shaper.facts(dataset, steps, signal)),
    ...createChecks({
      workspace,
      about: (id, lane, work) =>
        inLane(id, lane, async (dataset, signal) => work(await subjectOf(dataset, signal))),
      inView: (view, lane, work) => inView(view, lane, (source, signal) => work({ ...source, signal })),
    }),
    cancelLane: async (lane) => lanes.get(lane)?.abort(),
    count: (view, lane) =>
      inView(view, lane, ({ pager, relation }, signal) => pager.count(relation, view, signal)),
    rows: (request) =>
      inView(request.view, request.lane, ({ pager, relation }, signal) =>
        pager.rows(relation, request, signal),
      ),
    profile: (view, column, lane) =>
      inLane(view.datasetId, lane, (dataset, signal) => profile(dataset, view, column, signal)),
    siteReport: ({ postsId, usersId, ...request }, part, lane) =>
      inLane(postsId, lane, async (posts, signal) => {
        const { siteReport } = await import('../reports/stack-exchange/index.ts')
        const users = usersId === undefined ? undefined : clusters.mount(workspace.get(usersId))
        return inReports(posts, (database) =>
          siteReport(database, { ...request, posts, users }, part, signal),
        )
      }),
    wikiReport: (id, scope, lane) =>
      inLane(id, lane, async (dataset, signal) => {
        const { wikiReport } = await import('../reports/wiki/index.ts')
        return inReports(dataset, (database) => wikiReport(database, dataset, scope, signal))
      }),
    shaper: async () => (await shaping()).shaper,
    async close() {
      closing.abort()
      await Promise.all([closeInspector(), clusters.close()])
      if (!started) return
      const { folder, database, pager } = await started
      const shaped = await startedShaping
      await Promise.all([pager.close(), shaped?.pager.close()])
      shaped?.shaper.close()
      database.close()
      ;(await reportDatabase)?.close()
      workspace.scratch.remove(folder)
    },
  }
}
