import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Notice } from '../../contract/dataset.ts'
import { mergeReadOptions, type ReadOptions, type Source } from '../../contract/recipe.ts'
import { type Query, secretsOf } from '../../contract/sql.ts'
import type { TableRef } from '../../contract/steps.ts'
import { plainOptions } from '../catalog/settings.ts'
import type { Secrets } from '../feeds/kind.ts'
import { secretsFor } from '../feeds/secrets.ts'
import { ingest, type Ingested } from '../ingest/ingest.ts'
import { partsOf, type Profiles, sourceName, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { Memo } from '../query/memo.ts'
import type { Resolve } from '../steps/shaper.ts'
import { discard } from './kept.ts'
import { accessForFiles, inheritedOptions, readingOf, stateOf, withNotices } from './reading.ts'
import { datasetId, passingDataset, type StoredDataset } from './stored-dataset.ts'
import type { Workspace } from './workspace.ts'

/**
 * A table for one run of a recipe, in a new folder below `within`. A file that the workspace does not know is not
 * kept, or a daily run would fill the workspace.
 */
export async function readForRun(
  workspace: Workspace,
  { source, read = {} }: TableRef,
  within: string,
  meter: Meter,
  secrets?: Secrets,
  signal?: AbortSignal,
): Promise<StoredTable> {
  const folder = await mkdtemp(join(within, 'table-'))
  if (source.category || source.query || workspace.find(datasetId(source)))
    return (await readNow(workspace, source, read, folder, meter, secrets, signal)).dataset
  const { table, fingerprint, kept } = await ingest({
    sources: partsOf(source),
    cluster: await accessForFiles(workspace, source.cluster, partsOf(source)),
    signal,
    keepIn: workspace.home,
    options: read,
    folder,
    meter,
    countValues: false,
  })
  discard(kept)
  return { ...table, folder, stamp: fingerprint.stamp }
}

/** Never takes a stored result, since the query may ask what day it is. Nobody has seen its tables' warnings yet. */
async function runQuery(
  workspace: Workspace,
  query: Query,
  options: ReadOptions,
  folder: string,
  meter: Meter,
  given?: Secrets,
): Promise<Ingested> {
  const { ingestQuery } = await import('../sql/ingest-query.ts')
  const tables = new Memo(Infinity)
  const warnings: Notice[] = []
  async function read(input: TableRef): Promise<StoredTable> {
    const table = await readForRun(workspace, input, folder, meter, given)
    for (const notice of table.notices.filter(({ level }) => level === 'warning'))
      warnings.push({ ...notice, message: `${sourceName(input.source)}: ${notice.message}` })
    return table
  }
  const resolve: Resolve = (input) =>
    tables.get(JSON.stringify([input.source, input.read]), () => read(input))
  const secrets = given ?? (await secretsFor(secretsOf(query)))
  return withNotices(await ingestQuery({ query, resolve, options, folder, meter, secrets }), warnings)
}

/**
 * A source's dataset, read in this process unless it is stored. The result depends on `flags` and a category's
 * settings alone, never on other choices made in the window. `folder` is a work folder that the caller clears when it
 * is done with the dataset.
 */
export async function readNow(
  workspace: Workspace,
  source: Source,
  flags: ReadOptions,
  folder: string,
  meter: Meter,
  secrets?: Secrets,
  signal?: AbortSignal,
): Promise<{ dataset: StoredDataset; profiles: Profiles }> {
  if (source.query) {
    const { table, profiles } = await runQuery(workspace, source.query, flags, folder, meter, secrets)
    return { dataset: passingDataset(table, source, flags, folder), profiles }
  }
  const stored = workspace.find(datasetId(source))
  const inherited = inheritedOptions(workspace, source)
  const options = inherited ? plainOptions(mergeReadOptions(inherited, flags)) : flags
  // A table with its text serves where only the metadata is asked for.
  const { metadataOnly, ...choices } = options
  const hasOtherOptions =
    stored &&
    !isDeepStrictEqual(stored.options, options) &&
    !(metadataOnly && isDeepStrictEqual(stored.options, choices))
  if (
    stored &&
    !hasOtherOptions &&
    (await stateOf(workspace, stored)) === 'current' &&
    workspace.hold(stored)
  )
    return { dataset: stored, profiles: new Map() }
  const { indexStamp, notices, ...reading } = await readingOf(workspace, source)
  const ingested = withNotices(
    await ingest({ ...reading, options, folder, meter, signal, countValues: true, keepIn: workspace.home }),
    notices,
  )
  // A dataset read with other options is the user's work, and one command's flags must not become the window's.
  const isKept = inherited
    ? isDeepStrictEqual(options, inherited)
    : !hasOtherOptions && Object.keys(choices).length === 0
  const dataset = isKept
    ? await workspace.publish(source, options, folder, ingested, indexStamp)
    : passingDataset(ingested.table, source, options, folder, ingested.fingerprint.stamp)
  if (isKept) workspace.hold(dataset)
  discard(ingested.kept)
  return { dataset, profiles: ingested.profiles }
}
