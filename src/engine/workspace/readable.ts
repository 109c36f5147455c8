import { SluiceError } from '../../contract/errors.ts'
import type { Source } from '../../contract/recipe.ts'
import { sourceName } from '../ingest/table.ts'
import { readable } from './in-place.ts'
import { datasetId, type StoredDataset } from './stored-dataset.ts'
import type { Workspace } from './workspace.ts'

/** The dataset that the window has of a source. */
export async function openTable(workspace: Workspace, source: Source): Promise<StoredDataset> {
  const dataset = workspace.find(datasetId(source))
  if (dataset) return readable(dataset)
  throw new SluiceError('not-found', `${sourceName(source)} is not in the workspace.`, {
    advice: source.path ? `Open ${source.path} first.` : undefined,
  })
}
