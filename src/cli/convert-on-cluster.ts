import type { Cluster } from '../contract/cluster.ts'
import { isBucketUrl } from '../contract/feeds/bucket.ts'
import type { Conversion } from '../contract/jobs.ts'
import type { Output, Recipe, Source } from '../contract/recipe.ts'
import { accessTo } from '../engine/cluster/ingest/access.ts'
import { convert } from '../engine/export/convert.ts'
import { checkDestination, stagingFolder } from '../engine/export/destination.ts'
import { ingest } from '../engine/ingest/ingest.ts'
import { filesUnder } from '../engine/recipes/tables.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { readNow } from '../engine/workspace/read-now.ts'
import { accessForFiles } from '../engine/workspace/reading.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { printCaveats, wholeRecipe } from './convert.ts'
import { categoryInput, inputPaths } from './inputs.ts'
import { type ConvertFlags, outputOf } from './output-options.ts'
import { readOptionsOf } from './read-options.ts'
import { terminalMeter, withOrderlyStop } from './terminal.ts'

/** A category's table stays on the cluster as a dataset. That of files is removed once it is converted. */
export async function convertOnCluster(
  inputs: string[],
  flags: ConvertFlags,
  cluster: Cluster,
): Promise<Conversion> {
  const startedAt = performance.now()
  const [read, meter, category] = [readOptionsOf(flags), terminalMeter(), await categoryInput(inputs, flags)]
  const files: Source[] = (await inputPaths(inputs, flags)).map((path) => ({ path, member: flags.member }))
  const workspace = new Workspace(workspaceHome())
  const sources = category ? filesUnder(workspace, { source: category }) : files
  const recipe: Recipe = wholeRecipe({ sources, read, output: { ...outputOf(flags), inParts: true } }, flags)

  async function write(output: Output, signal: AbortSignal): Promise<Conversion> {
    using scratch = new DisposableStack()
    const [folder, staging] = [workspace.newWorkFolder(), workspace.scratch.create(stagingFolder(output))]
    for (const each of [folder, staging]) scratch.defer(() => workspace.scratch.remove(each))
    const job = { sources, options: read, folder, meter, signal, countValues: false }
    const table = category
      ? (await readNow(workspace, category, read, folder, meter, undefined, signal)).dataset
      : {
          ...(await ingest({ ...job, cluster: await accessForFiles(workspace, cluster, files) })).table,
          folder,
        }
    const onCluster = { access: await accessTo(workspace, cluster, { output: output.partsTo }), signal }
    return await convert({ ...recipe, output }, staging, meter, table, printCaveats, { onCluster })
  }

  const writeOrStop = (output: Output): Promise<Conversion> =>
    withOrderlyStop((signal) => write(output, signal))
  try {
    await checkDestination(recipe)
    const conversion = isBucketUrl(recipe.output.path)
      ? await (await import('./to-bucket.ts')).convertToBucket(recipe, flags, writeOrStop)
      : await writeOrStop(recipe.output)
    return { ...conversion, seconds: (performance.now() - startedAt) / 1000 }
  } finally {
    workspace.close()
  }
}
