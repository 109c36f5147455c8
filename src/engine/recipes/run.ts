import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Caveat } from '../../contract/data-type.ts'
import type { Conversion } from '../../contract/jobs.ts'
import type { OpenedRecipe } from '../../contract/recipe-file.ts'
import type { TableRef } from '../../contract/steps.ts'
import { convert } from '../export/convert.ts'
import { otherTables } from '../export/steps-input.ts'
import { ingest } from '../ingest/ingest.ts'
import { partsOf, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { asRead } from '../steps/shaper.ts'
import { readNow } from '../workspace/read-now.ts'
import { datasetId, Workspace } from '../workspace/workspace.ts'
import { type Consent, conversionOf } from './review.ts'
import { tablesUnder } from './tables.ts'

export interface RecipeRun extends OpenedRecipe, Consent {
  home: string
  /** Empty folders that the caller clears: one in the workspace, and one beside the output. */
  folder: string
  staging: string
}

/** A file that the workspace does not know is read for this run alone, or a daily run would fill the workspace. */
async function tableOf(
  workspace: Workspace,
  { source, read = {} }: TableRef,
  within: string,
  meter: Meter,
): Promise<StoredTable> {
  const folder = join(within, crypto.randomUUID())
  await mkdir(folder)
  if (source.category || source.query || workspace.find(datasetId(source)))
    return asRead((await readNow(workspace, source, read, folder, meter)).dataset)
  const { table } = await ingest({
    sources: partsOf(source),
    options: read,
    folder,
    meter,
    countValues: false,
  })
  return { ...table, folder }
}

export async function runRecipe(
  job: RecipeRun,
  meter: Meter,
  onCaveats?: (caveats: Caveat[]) => void,
): Promise<Conversion> {
  const startedAt = performance.now()
  const { recipe, folder, staging } = job
  const workspace = new Workspace(job.home)
  try {
    const stores = tablesUnder(recipe).flatMap(({ source }) => (source.category ? source.path : []))
    for (const store of new Set(stores)) await workspace.stores.scan(await workspace.stores.add(store))
    // Only now are all of a category's files known.
    const conversion = await conversionOf(workspace, job, job)
    const read = (table: TableRef): Promise<StoredTable> => tableOf(workspace, table, folder, meter)
    const input = { ...(await read(recipe)), others: await otherTables(recipe.steps, read) }
    const done = await convert(conversion, staging, meter, input, onCaveats)
    return { ...done, seconds: (performance.now() - startedAt) / 1000 }
  } finally {
    workspace.close()
  }
}
