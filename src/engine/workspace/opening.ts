import { isDeepStrictEqual } from 'node:util'
import type { Api } from '../../contract/api.ts'
import { categoryNameOf } from '../../contract/catalog.ts'
import { fromFailure, SluiceError } from '../../contract/errors.ts'
import type { Job } from '../../contract/jobs.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { inputsOf, type Query, secretsOf } from '../../contract/sql.ts'
import { saveSettings } from '../catalog/category.ts'
import { checkedSettings } from '../catalog/settings.ts'
import type { Ingested } from '../ingest/ingest.ts'
import { sourceName } from '../ingest/table.ts'
import { siteOf, tableNamedBy } from '../reports/site-name.ts'
import { located } from '../s3/locations.ts'
import type { Services } from '../services.ts'
import { type QueryReading, readingOfQuery } from '../sql/reading.ts'
import { discard } from './kept.ts'
import { inheritedOptions, type Reading, readingOf, stateOf, withNotices } from './reading.ts'
import { datasetId } from './stored-dataset.ts'

/** Every site has a `Posts.xml`. */
function jobTitle(source: Source): string {
  const name = sourceName(source)
  return tableNamedBy(name) && /^\w+\.xml$/.test(name) ? `${name} (${siteOf(source).name})` : name
}

/** `Api.open`. `announce` tells the window that datasets, and perhaps a category's settings, have changed. */
export function createOpen({ workspace, queue, unfinished, announce, secrets }: Services): Api['open'] {
  const { stores } = workspace

  function startIngest(
    source: Source,
    { indexStamp, notices, ...reading }: Reading | QueryReading,
    chosen?: ReadOptions,
  ): Job {
    const id = datasetId(source)
    const options = chosen ?? inheritedOptions(workspace, source) ?? workspace.find(id)?.options ?? {}
    const folder = workspace.newWorkFolder()
    const isQuery = 'query' in reading
    const job = queue.start<Ingested>({
      kind: 'ingest',
      datasetId: id,
      title: jobTitle(source),
      spec: isQuery
        ? { kind: 'query', ...reading, options, folder }
        : { kind: 'ingest', ...reading, options, folder, keepIn: workspace.home },
      async finish(ingested) {
        const read = isQuery ? { path: '', query: reading.query } : source
        await workspace.publish(read, options, folder, withNotices(ingested, notices), indexStamp)
        discard(ingested.kept)
        const name = categoryNameOf(source)
        if (name && chosen && stores.table.find(name.store))
          saveSettings(stores, name, (settings) => ({ ...settings, read: chosen }))
        await announce()
        return {}
      },
      stopsInOrder: Boolean(source.cluster ?? source.query?.cluster),
      cleanUp: () => workspace.scratch.remove(folder),
    })
    if (!isQuery && reading.sources.length > 1 && !source.cluster)
      unfinished.follow(job, { id, source, options: chosen })
    return job
  }

  /** Brings a query's tables up to date. Those that the window has keep the options chosen there. */
  async function openInputs(query: Query): Promise<void> {
    for (const { source, read } of inputsOf(query)) {
      const hasOptions = source.category || workspace.find(datasetId(source))
      const { job } = await open(source, hasOptions ? undefined : read)
      const { state, failure } = job ? await queue.ended(job.id) : { state: 'done', failure: null }
      if (state === 'done') continue
      throw fromFailure(
        failure ?? { kind: 'cancelled', message: `Reading ${sourceName(source)} was cancelled.` },
      )
    }
  }

  const open: Api['open'] = async (given, givenOptions) => {
    const source = given.query ? given : { ...given, path: located(given.path) }
    const id = datasetId(source)
    const options =
      givenOptions && source.category ? checkedSettings({ read: givenOptions }).read : givenOptions
    const ingests = (): Job[] => queue.running(id).filter(({ kind }) => kind === 'ingest')
    if (source.category && stores.table.find(source.path)) await stores.scan(source.path, true)
    const stored = workspace.find(id)
    const state = stored && (await stateOf(workspace, stored))
    if (ingests().length > 0 && !options) return { datasetId: id, job: ingests()[0] }
    if (stored && state !== 'changed' && (!options || isDeepStrictEqual(options, stored.options))) {
      await queue.cancelAll(ingests())
      workspace.touch(id)
      await announce()
      return { datasetId: id, job: null }
    }
    if (source.query) await openInputs(source.query)
    const reading = await (source.query
      ? readingOfQuery(workspace, source.query, await secrets(secretsOf(source.query)))
      : readingOf(workspace, source))
    // Another call may have started a job while this one waited.
    if (ingests().length > 0 && !options) return { datasetId: id, job: ingests()[0] }
    void queue.cancelAll(ingests())
    if (queue.running(id).some(({ kind }) => kind !== 'ingest' && kind !== 'query')) {
      throw new SluiceError(
        'usage',
        `${sourceName(source)} is being converted, so it cannot be read again yet.`,
        { advice: 'Wait for the conversion, or cancel it.' },
      )
    }
    return { datasetId: id, job: startIngest(source, reading, options) }
  }
  return open
}
