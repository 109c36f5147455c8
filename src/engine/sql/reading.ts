import { isDeepStrictEqual } from 'node:util'
import type { Notice } from '../../contract/dataset.ts'
import { inputsOf, type Query } from '../../contract/sql.ts'
import { plainOptions } from '../catalog/settings.ts'
import type { Secrets } from '../feeds/kind.ts'
import { sourceName, type StoredTable } from '../ingest/table.ts'
import { openTable } from '../workspace/readable.ts'
import { type Reading, stampOfInputs } from '../workspace/reading.ts'
import { datasetId } from '../workspace/stored-dataset.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** What the job of a query is to read. */
export interface QueryReading extends Pick<Reading, 'indexStamp' | 'notices'> {
  /** With the options that its tables have now, so that a recipe of it gives the same rows. */
  query: Query
  /** By the JSON of their sources. */
  inputs: Record<string, StoredTable>
  secrets: Secrets
}

/** On the window's datasets. Fails if one is not in the workspace. */
export async function readingOfQuery(
  workspace: Workspace,
  given: Query,
  secrets: Secrets,
): Promise<QueryReading> {
  const query = structuredClone(given)
  const tables = inputsOf(query)
  const datasets = await Promise.all(tables.map(({ source }) => openTable(workspace, source)))
  const isNew = !workspace.find(datasetId({ path: '', query }))
  const notices = tables
    .filter(
      ({ read = {} }, place) =>
        isNew && !isDeepStrictEqual(plainOptions(read), plainOptions(datasets[place].options)),
    )
    .map(({ source }): Notice => ({
      level: 'warning',
      message: `${sourceName(source)} was taken as the window reads it, and not with the options in the recipe.`,
    }))
  tables.forEach((table, place) =>
    Object.assign(table, { source: datasets[place].source, read: datasets[place].options }),
  )
  const inputs = Object.fromEntries(datasets.map((dataset) => [JSON.stringify(dataset.source), dataset]))
  return { query, inputs, secrets, notices, indexStamp: stampOfInputs(datasets) }
}
