import { isDeepStrictEqual } from 'node:util'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { ingest } from '../ingest/ingest.ts'
import type { Meter } from '../jobs/meter.ts'
import type { Database } from '../query/database.ts'
import { datasetId, sourceState, type StoredDataset, type Workspace } from '../workspace/workspace.ts'
import { openQueryDatabase, profileColumn } from './profiler.ts'

/**
 * Profiles every column of a source, in this process. `folder` is a work folder that the caller clears.
 * The result depends on `options` alone, never on choices made in the window.
 */
export async function profileSource(
  workspace: Workspace,
  source: Source,
  options: ReadOptions,
  folder: string,
  meter: Meter,
): Promise<{ dataset: StoredDataset; profiles: ColumnProfile[] }> {
  let dataset = workspace.find(datasetId(source))
  let ready = new Map<string, ColumnProfile>()
  const hasOtherOptions = dataset && !isDeepStrictEqual(dataset.options, options)
  if (!dataset || hasOtherOptions || (await sourceState(dataset)) !== 'current') {
    const ingested = await ingest({ sources: [source], options, folder, meter, countValues: true })
    ready = ingested.profiles
    // A dataset that was read with other options is the user's work, and stays as it is.
    dataset =
      dataset && hasOtherOptions
        ? { ...dataset, ...ingested.table, folder, revision: '' }
        : workspace.publish(source, options, folder, ingested)
  }
  const table = dataset
  let database: Promise<Database> | undefined
  const spillFolder = workspace.newWorkFolder()
  const withDatabase = async (work: (database: Database) => Promise<ColumnProfile>): Promise<ColumnProfile> =>
    work(await (database ??= openQueryDatabase(spillFolder, true)))
  try {
    const profiles: ColumnProfile[] = []
    for (const { name, sourceName } of table.columns) {
      profiles.push(
        ready.get(sourceName) ??
          (await profileColumn(workspace, table, name, { filters: [], search: '' }, withDatabase)),
      )
    }
    return { dataset: table, profiles }
  } finally {
    ;(await database)?.close()
    workspace.scratch.remove(spillFolder)
  }
}
