import pLimit from 'p-limit'
import type { Api } from '../../contract/api.ts'
import { SluiceError } from '../../contract/errors.ts'
import { openQueryDatabase, profileColumn } from '../profile/profiler.ts'
import { sourceState, type StoredDataset, type Workspace } from '../workspace/workspace.ts'
import type { Database } from './database.ts'
import type { Pager } from './pager.ts'
import { Relation } from './relation.ts'

/** Profiles can be slow, and must leave room for the grid's queries. */
const MAX_PROFILES = 2

export interface Queries extends Pick<Api, 'count' | 'rows' | 'profile'> {
  close(): Promise<void>
}

export function createQueries(workspace: Workspace): Queries {
  const lanes = new Map<string, AbortController>()
  const closing = new AbortController()
  const profiles = pLimit(MAX_PROFILES)
  let started: Promise<{ folder: string; database: Database; pager: Pager }> | undefined

  /** Loaded on first need, so that the list of datasets does not wait for it. */
  async function start(): NonNullable<typeof started> {
    const folder = workspace.newWorkFolder()
    const [database, { Pager }] = await Promise.all([openQueryDatabase(folder), import('./pager.ts')])
    return { folder, database, pager: new Pager(database, folder) }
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

  return {
    count: (view, lane) =>
      inLane(view.datasetId, lane, async (dataset, signal) =>
        (await engine()).pager.count(new Relation(dataset), view, signal),
      ),
    rows: (request) =>
      inLane(request.view.datasetId, request.lane, async (dataset, signal) =>
        (await engine()).pager.rows(new Relation(dataset), request, signal),
      ),
    profile: (view, column, lane) =>
      inLane(view.datasetId, lane, (dataset, signal) =>
        profileColumn(
          workspace,
          dataset,
          column,
          view,
          (work) => profiles(async () => work((await engine()).database)),
          signal,
        ),
      ),
    async close() {
      closing.abort()
      if (!started) return
      const { folder, database, pager } = await started
      await pager.close()
      database.close()
      workspace.scratch.remove(folder)
    },
  }
}
