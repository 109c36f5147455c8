import { isDeepStrictEqual } from 'node:util'
import { mergeReadOptions, type ReadOptions, type Source } from '../../contract/recipe.ts'
import { plainOptions } from '../catalog/settings.ts'
import { ingest } from '../ingest/ingest.ts'
import type { Profiles } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { inheritedOptions, readingOf, stateOf, withNotices } from './reading.ts'
import { datasetId, type StoredDataset, type Workspace } from './workspace.ts'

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
): Promise<{ dataset: StoredDataset; profiles: Profiles }> {
  const stored = workspace.find(datasetId(source))
  const inherited = inheritedOptions(workspace, source)
  const options = inherited ? plainOptions(mergeReadOptions(inherited, flags)) : flags
  // A table with its text serves where only the metadata is asked for.
  const { metadataOnly, ...choices } = options
  const hasOtherOptions =
    stored &&
    !isDeepStrictEqual(stored.options, options) &&
    !(metadataOnly && isDeepStrictEqual(stored.options, choices))
  if (stored && !hasOtherOptions && (await stateOf(workspace, stored)) === 'current')
    return { dataset: stored, profiles: new Map() }
  const { indexStamp, notices, ...reading } = await readingOf(workspace, source)
  const ingested = withNotices(
    await ingest({ ...reading, options, folder, meter, countValues: true }),
    notices,
  )
  // A dataset read with other options is the user's work, and one command's flags must not become the window's.
  const isKept = inherited
    ? isDeepStrictEqual(options, inherited)
    : !hasOtherOptions && Object.keys(choices).length === 0
  const passing = {
    ...ingested.table,
    id: '',
    revision: '',
    source,
    options,
    folder,
    stamp: '',
    storedBytes: 0,
    openedAt: 0,
  }
  const dataset = isKept ? workspace.publish(source, options, folder, ingested, indexStamp) : passing
  return { dataset, profiles: ingested.profiles }
}
