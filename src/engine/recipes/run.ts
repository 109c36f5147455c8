import type { Caveat } from '../../contract/data-type.ts'
import type { Conversion } from '../../contract/jobs.ts'
import type { OpenedRecipe } from '../../contract/recipe-file.ts'
import type { Output } from '../../contract/recipe.ts'
import type { TableRef } from '../../contract/steps.ts'
import { refreshCopies } from '../catalog/copied-files.ts'
import { accessTo } from '../cluster/ingest/access.ts'
import { convert } from '../export/convert.ts'
import { otherTables, type StepsInput } from '../export/steps-input.ts'
import type { Secrets } from '../feeds/kind.ts'
import type { StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { asRead } from '../steps/shaper.ts'
import { readForRun } from '../workspace/read-now.ts'
import { Workspace } from '../workspace/workspace.ts'
import { type Consent, conversionOf } from './review.ts'
import { tablesUnder } from './tables.ts'

export interface RecipeRun extends OpenedRecipe, Consent, Pick<Output, 'partsTo'> {
  home: string
  /** Empty folders that the caller clears: one in the workspace, and one beside the output. */
  folder: string
  staging: string
  /** Without them, they come from the environment. */
  secrets?: Secrets
}

export async function scanStores(workspace: Workspace, table: TableRef): Promise<void> {
  const stores = tablesUnder(table).flatMap(({ source }) => (source.category ? source.path : []))
  for (const store of new Set(stores)) await workspace.stores.scan(await workspace.stores.add(store))
  for (const { source } of tablesUnder(table)) await refreshCopies(workspace.stores, source)
}

/** A table before its steps, with those that they read. */
export async function readInput(
  workspace: Workspace,
  input: TableRef,
  folder: string,
  meter: Meter,
  secrets?: Secrets,
  signal?: AbortSignal,
): Promise<StepsInput> {
  const read = async (table: TableRef): Promise<StoredTable> =>
    asRead(await readForRun(workspace, table, folder, meter, secrets, signal))
  return { ...(await read(input)), others: await otherTables(input.steps, read) }
}

export async function runRecipe(
  job: RecipeRun,
  meter: Meter,
  onCaveats?: (caveats: Caveat[]) => void,
  signal?: AbortSignal,
): Promise<Conversion> {
  const startedAt = performance.now()
  const { recipe, folder, staging, partsTo } = job
  const workspace = new Workspace(job.home)
  workspace.stores.buckets.serve(meter, job.secrets)
  try {
    await scanStores(workspace, recipe)
    // Only now are all of a category's files known.
    const conversion = await conversionOf(workspace, job, job)
    const input = await readInput(workspace, recipe, folder, meter, job.secrets, signal)
    const { cluster } = recipe.source
    const onCluster = cluster && { access: await accessTo(workspace, cluster, { output: partsTo }), signal }
    const output = { ...conversion.output, partsTo }
    const done = await convert({ ...conversion, output }, staging, meter, input, onCaveats, { onCluster })
    return { ...done, seconds: (performance.now() - startedAt) / 1000 }
  } finally {
    workspace.close()
  }
}
