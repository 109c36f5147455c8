import { rm } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import pLimit from 'p-limit'
import type { Api, Events } from '../contract/api.ts'
import type { Store } from '../contract/catalog.ts'
import type { Dataset } from '../contract/dataset.ts'
import type { Vault } from '../contract/feeds/secrets.ts'
import { createLiveCatalog } from './catalog/live.ts'
import { sweepClusters } from './cluster/ingest/claims.ts'
import { createClusterApi } from './cluster/connection/api.ts'
import { watchInTray } from './cluster/query/tray.ts'
import { createCollectApi } from './collect/api.ts'
import { createImportApi } from './databases/import/api.ts'
import { createDownloadApi } from './download/api.ts'
import { createConversions } from './export/api.ts'
import { stagingFolder } from './export/destination.ts'
import { saveFolder } from './export/folder.ts'
import { createFeeds } from './feeds/api.ts'
import { createSecretsApi, secretsFor } from './feeds/secrets.ts'
import { sourceName } from './ingest/table.ts'
import type { SpawnJob } from './jobs/protocol.ts'
import { JobQueue } from './jobs/queue.ts'
import { UnfinishedJobs } from './jobs/unfinished.ts'
import { createQueries } from './query/queries.ts'
import { createRecipes } from './recipes/api.ts'
import { siteOf } from './reports/site-name.ts'
import { createS3Api } from './s3/api.ts'
import { createSample, SAMPLES } from './samples/index.ts'
import type { Services } from './services.ts'
import { createSql } from './sql/api.ts'
import { discard, keptReads } from './workspace/kept.ts'
import { createOpen } from './workspace/opening.ts'
import { stateOf } from './workspace/reading.ts'
import type { StoredDataset } from './workspace/stored-dataset.ts'
import { Workspace } from './workspace/workspace.ts'

async function toDataset(workspace: Workspace, stored: StoredDataset): Promise<Dataset> {
  const { source, layout } = stored
  const site = layout.dump?.kind === 'stackexchange' ? siteOf(source) : undefined
  return { ...stored, site, name: sourceName(source), sourceState: await stateOf(workspace, stored) }
}

/** The engine behind the window. */
export function createService({
  home,
  spawnJob,
  vault,
  events,
}: {
  home: string
  spawnJob: SpawnJob
  vault: Vault
  events: Events
}): { api: Api; close(): Promise<void> } {
  const workspace = new Workspace(home)
  const queue = new JobQueue(spawnJob, (job) => {
    if (job.state !== 'running') void sweepClusters(workspace)
    events.jobChanged(job)
  })
  const { close: closeQueries, shaper, ...queries } = createQueries(workspace, watchInTray(queue))
  const datasets = (): Promise<Dataset[]> =>
    Promise.all(workspace.list().map((stored) => toDataset(workspace, stored)))
  const stores = (): Promise<Store[]> => catalog.api.stores().then((all) => feeds.named(all))
  // One at a time, so that an older list never overtakes a newer one.
  const inTurn = pLimit(1)
  const announce = (): Promise<void> =>
    inTurn(async () => {
      events.storesChanged(await stores())
      events.datasetsChanged(await datasets())
    })
  const catalog = createLiveCatalog(workspace.stores, announce)
  const services: Services = {
    workspace,
    queue,
    unfinished: new UnfinishedJobs(workspace.documents, queue),
    shaper,
    announce,
    secrets: (needs) => secretsFor(needs, vault),
  }
  const { close: closeSql, ...sql } = createSql(services)

  async function removeDatasets(ids: string[]): Promise<void> {
    await queue.cancelAll(ids.flatMap((id) => queue.running(id)))
    const samples = ids
      .flatMap((id) => workspace.find(id)?.source.path ?? [])
      .filter(
        (path) =>
          dirname(path) === workspace.samplesFolder && SAMPLES.some(({ id }) => id === basename(path)),
      )
    workspace.remove(ids)
    await sweepClusters(workspace)
    for (const path of samples) await rm(path, { force: true })
    await announce()
  }

  const tables = { ...catalog.api, datasets, removeDatasets }
  const feeds = createFeeds({ services, vault, tables, changed: (all) => events.feedsChanged(all) })

  const api: Api = {
    ...queries,
    ...catalog.api,
    ...workspace.documents,
    ...sql,
    ...createRecipes(services),
    ...createConversions(services),
    ...feeds.api,
    ...createSecretsApi(vault),
    ...createImportApi(services),
    ...createCollectApi(services),
    ...createDownloadApi(services),
    ...createS3Api(services),
    ...createClusterApi(services),
    open: createOpen(services),
    stores,
    datasets,
    removeDatasets,
    contents: async (path) => (await import('./workspace/contents.ts')).contentsOf(path),
    dumps: async (paths) => (await import('./reports/find-dumps.ts')).findDumps(paths),
    saveFolder: (path, files) =>
      workspace.scratch.within((staging) => saveFolder(path, files, staging), stagingFolder({ path })),
    saveFile: async (target, content) =>
      (await import('./export/save-file.ts')).saveFile(workspace, target, content),
    async renameColumn(id, sourceName, name) {
      workspace.renameColumn(id, sourceName, name)
      await announce()
    },
    workspaceUsage: async () => workspace.usage(),
    discardKeptWork: async () => discard(keptReads(home)),
    jobs: async () => queue.list(),
    cancel: (id) => queue.cancel(id),
    samples: async () => SAMPLES,
    // The work folder tells other processes that the sample's partial file is in use.
    createSample: (id) => workspace.scratch.within(() => createSample(workspace.samplesFolder, id)),
  }

  async function close(): Promise<void> {
    services.unfinished.close()
    // First, so that no feed starts another job.
    await feeds.close()
    await Promise.all([queue.cancelAll(queue.list()), closeQueries(), closeSql(), catalog.close()])
    workspace.close()
  }
  return { api, close }
}
