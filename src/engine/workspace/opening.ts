import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Api } from '../../contract/api.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Job } from '../../contract/jobs.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { saveSettings } from '../catalog/category.ts'
import { checkedSettings } from '../catalog/settings.ts'
import type { Ingested } from '../ingest/ingest.ts'
import { sourceName } from '../ingest/table.ts'
import type { JobQueue } from '../jobs/queue.ts'
import { siteOf, tableNamedBy } from '../reports/site-name.ts'
import { categoryNameOf, inheritedOptions, type Reading, readingOf, stateOf, withNotices } from './reading.ts'
import { datasetId, type Workspace } from './workspace.ts'

/** Every site has a `Posts.xml`. */
function jobTitle(source: Source): string {
  const name = sourceName(source)
  return tableNamedBy(name) && /^\w+\.xml$/.test(name) ? `${name} (${siteOf(source).name})` : name
}

/** `Api.open`. `announce` tells the window that datasets, and perhaps a category's settings, have changed. */
export function createOpen(
  workspace: Workspace,
  queue: JobQueue,
  announce: () => Promise<void>,
): Api['open'] {
  const { stores } = workspace

  function startIngest(
    source: Source,
    { indexStamp, notices, ...reading }: Reading,
    chosen?: ReadOptions,
  ): Job {
    const id = datasetId(source)
    const options = chosen ?? inheritedOptions(workspace, source) ?? workspace.find(id)?.options ?? {}
    const folder = workspace.newWorkFolder()
    return queue.start<Ingested>({
      kind: 'ingest',
      datasetId: id,
      title: jobTitle(source),
      spec: { kind: 'ingest', ...reading, options, folder },
      async finish(ingested) {
        workspace.publish(source, options, folder, withNotices(ingested, notices), indexStamp)
        const name = categoryNameOf(source)
        if (name && chosen && stores.table.find(name.store))
          saveSettings(stores, name, (settings) => ({ ...settings, read: chosen }))
        await announce()
        return {}
      },
      cleanUp: () => workspace.scratch.remove(folder),
    })
  }

  return async (given, givenOptions) => {
    const source = { ...given, path: resolve(given.path) }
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
    const reading = await readingOf(workspace, source)
    // Another call may have started a job while this one waited.
    if (ingests().length > 0 && !options) return { datasetId: id, job: ingests()[0] }
    void queue.cancelAll(ingests())
    if (queue.running(id).some(({ kind }) => kind !== 'ingest')) {
      throw new SluiceError(
        'usage',
        `${sourceName(source)} is being converted, so it cannot be read again yet.`,
        { advice: 'Wait for the conversion, or cancel it.' },
      )
    }
    return { datasetId: id, job: startIngest(source, reading, options) }
  }
}
