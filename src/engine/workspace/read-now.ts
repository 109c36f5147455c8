import { isDeepStrictEqual } from 'node:util'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { ingest } from '../ingest/ingest.ts'
import { partsOf, type Profiles } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { datasetId, sourceState, type StoredDataset, type Workspace } from './workspace.ts'

/**
 * A source's dataset, read in this process unless it is stored. The result depends on `options` alone, never on
 * choices made in the window. `folder` is a work folder that the caller clears when it is done with the dataset.
 */
export async function readNow(
  workspace: Workspace,
  source: Source,
  options: ReadOptions,
  folder: string,
  meter: Meter,
): Promise<{ dataset: StoredDataset; profiles: Profiles }> {
  const stored = workspace.find(datasetId(source))
  // A table with its text serves where only the metadata is asked for.
  const { metadataOnly, ...choices } = options
  const hasOtherOptions =
    stored &&
    !isDeepStrictEqual(stored.options, options) &&
    !(metadataOnly && isDeepStrictEqual(stored.options, choices))
  if (stored && !hasOtherOptions && (await sourceState(stored)) === 'current')
    return { dataset: stored, profiles: new Map() }
  const ingested = await ingest({ sources: partsOf(source), options, folder, meter, countValues: true })
  // A dataset read with other options is the user's work, and one command's flags must not become the window's.
  const isKept = !hasOtherOptions && Object.keys(choices).length === 0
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
  const dataset = isKept ? workspace.publish(source, options, folder, ingested) : passing
  return { dataset, profiles: ingested.profiles }
}
