import { rm } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Api, Events } from '../contract/api.ts'
import type { Dataset } from '../contract/dataset.ts'
import { SluiceError } from '../contract/errors.ts'
import type { Conversion, Job } from '../contract/jobs.ts'
import type { Output, ReadOptions, Recipe, Source } from '../contract/recipe.ts'
import { checkDestination, stagingFolder } from './export/destination.ts'
import { saveFolder } from './export/folder.ts'
import type { Ingested } from './ingest/ingest.ts'
import { partsOf, sourceName } from './ingest/table.ts'
import type { SpawnJob } from './jobs/protocol.ts'
import { JobQueue } from './jobs/queue.ts'
import { createQueries } from './query/queries.ts'
import { siteOf, tableNamedBy } from './reports/site-name.ts'
import { createSample, SAMPLES } from './samples/index.ts'
import { datasetId, sourceState, type StoredDataset, Workspace } from './workspace/workspace.ts'

async function toDataset(stored: StoredDataset): Promise<Dataset> {
  const { source, layout } = stored
  const site = layout.dump?.kind === 'stackexchange' ? siteOf(source) : undefined
  return { ...stored, site, name: sourceName(source), sourceState: await sourceState(stored) }
}

/** Every site has a `Posts.xml`. */
function jobTitle(source: Source): string {
  const name = sourceName(source)
  return tableNamedBy(name) && /^\w+\.xml$/.test(name) ? `${name} (${siteOf(source).name})` : name
}

/** The engine behind the window. */
export function createService({
  home,
  spawnJob,
  events,
}: {
  home: string
  spawnJob: SpawnJob
  events: Events
}): { api: Api; close(): Promise<void> } {
  const workspace = new Workspace(home)
  const queue = new JobQueue(spawnJob, (job) => events.jobChanged(job))
  const { close: closeQueries, ...queries } = createQueries(workspace)
  const datasets = (): Promise<Dataset[]> => Promise.all(workspace.list().map(toDataset))
  const announce = async (): Promise<void> => events.datasetsChanged(await datasets())
  const running = (id: string): Job[] =>
    queue.list().filter((job) => job.datasetId === id && job.state === 'running')
  const cancelAll = (jobs: Job[]): Promise<unknown> => Promise.all(jobs.map(({ id }) => queue.cancel(id)))

  function startIngest(source: Source, options: ReadOptions): Job {
    const folder = workspace.newWorkFolder()
    return queue.start<Ingested>({
      kind: 'ingest',
      datasetId: datasetId(source),
      title: jobTitle(source),
      spec: { kind: 'ingest', source, options, folder },
      async finish(ingested) {
        workspace.publish(source, options, folder, ingested)
        await announce()
        return {}
      },
      cleanUp: () => workspace.scratch.remove(folder),
    })
  }

  async function open(given: Source, options?: ReadOptions): ReturnType<Api['open']> {
    const source = { ...given, path: resolve(given.path) }
    const id = datasetId(source)
    const stored = workspace.find(id)
    const state = stored && (await sourceState(stored))
    const reading = running(id).filter(({ kind }) => kind === 'ingest')
    if (reading.length > 0 && !options) return { datasetId: id, job: reading[0] }
    const cancelled = cancelAll(reading)
    if (stored && state !== 'changed' && (!options || isDeepStrictEqual(options, stored.options))) {
      await cancelled
      workspace.touch(id)
      await announce()
      return { datasetId: id, job: null }
    }
    if (running(id).some(({ kind }) => kind === 'convert')) {
      throw new SluiceError(
        'usage',
        `${sourceName(source)} is being converted, so it cannot be read again yet.`,
        { advice: 'Wait for the conversion, or cancel it.' },
      )
    }
    return { datasetId: id, job: startIngest(source, options ?? stored?.options ?? {}) }
  }

  async function convert(id: string, names: string[], output: Output): Promise<Job> {
    const table = workspace.get(id)
    if ((await sourceState(table)) === 'changed')
      throw new SluiceError('changed', `${table.source.path} has changed since it was read.`, {
        advice: 'Open it again, then convert it.',
      })
    const sourceNames = new Map(table.columns.map(({ name, sourceName }) => [name, sourceName]))
    const columns = names.map((name) => ({ name, sourceName: sourceNames.get(name) ?? name }))
    const recipe: Recipe = {
      version: 1,
      sources: partsOf(table.source),
      read: table.options,
      columns,
      output,
    }
    await checkDestination(recipe)
    const folder = workspace.scratch.create(stagingFolder(output))
    return queue.start<Conversion>({
      kind: 'convert',
      datasetId: id,
      title: basename(output.path),
      spec: { kind: 'convert', recipe, table, folder },
      finish: async (conversion) => ({ conversion }),
      cleanUp: () => workspace.scratch.remove(folder),
    })
  }

  async function removeDatasets(ids: string[]): Promise<void> {
    await cancelAll(ids.flatMap(running))
    const samples = ids
      .flatMap((id) => workspace.find(id)?.source.path ?? [])
      .filter(
        (path) =>
          dirname(path) === workspace.samplesFolder && SAMPLES.some(({ id }) => id === basename(path)),
      )
    workspace.remove(ids)
    for (const path of samples) await rm(path, { force: true })
    await announce()
  }

  const api: Api = {
    ...queries,
    open,
    datasets,
    convert,
    removeDatasets,
    contents: async (path) => (await import('./workspace/contents.ts')).contentsOf(path),
    dumps: async (paths) => (await import('./reports/find-dumps.ts')).findDumps(paths),
    async saveFolder(path, files) {
      const staging = workspace.scratch.create(stagingFolder({ path }))
      await saveFolder(path, files, staging).finally(() => workspace.scratch.remove(staging))
    },
    async renameColumn(id, sourceName, name) {
      workspace.renameColumn(id, sourceName, name)
      await announce()
    },
    workspaceUsage: async () => workspace.usage(),
    jobs: async () => queue.list(),
    cancel: (id) => queue.cancel(id),
    samples: async () => SAMPLES,
    createSample: (id) => createSample(workspace.samplesFolder, id),
  }

  async function close(): Promise<void> {
    await Promise.all([cancelAll(queue.list()), closeQueries()])
    workspace.close()
  }
  return { api, close }
}
