import { SluiceError } from '../../contract/errors.ts'
import type { Source } from '../../contract/recipe.ts'
import { sourceName } from '../ingest/table.ts'
import { datasetId, sourceState, type StoredDataset, type Workspace } from './workspace.ts'

/** Fails for a dataset that is read where it lies, if its file has changed or gone. */
export async function readable(dataset: StoredDataset): Promise<StoredDataset> {
  const state = dataset.inPlace ? await sourceState(dataset) : 'current'
  if (state === 'changed')
    throw new SluiceError('changed', `${dataset.inPlace} has changed.`, { advice: 'Open it again.' })
  if (state === 'missing')
    throw new SluiceError('not-found', `${dataset.inPlace} is gone, and Parquet is read where it lies.`, {
      advice: 'Connect its drive, or open it in its new place.',
    })
  return dataset
}

/** The dataset that the window has of a source. */
export async function openTable(workspace: Workspace, source: Source): Promise<StoredDataset> {
  const dataset = workspace.find(datasetId(source))
  if (dataset) return readable(dataset)
  throw new SluiceError('not-found', `${sourceName(source)} is not in the workspace.`, {
    advice: source.path ? `Open ${source.path} first.` : undefined,
  })
}
