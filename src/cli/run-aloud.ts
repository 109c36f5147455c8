import { isBucketUrl } from '../contract/feeds/bucket.ts'
import type { Conversion } from '../contract/jobs.ts'
import type { OpenedRecipe } from '../contract/recipe-file.ts'
import type { Output } from '../contract/recipe.ts'
import { sweepClusters } from '../engine/cluster/ingest/claims.ts'
import { stagingFolder } from '../engine/export/destination.ts'
import { type Consent, conversionOf, withOutputAt } from '../engine/recipes/review.ts'
import { runRecipe } from '../engine/recipes/run.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import type { BucketFlags } from './bucket-options.ts'
import { printCaveats, sayConverted } from './convert.ts'
import { EXIT, terminalMeter, withCleanUp } from './terminal.ts'

/** Runs a recipe, says what was done, and sets the exit status. `explain` may reword a failure of the work itself. */
export async function runAloud(
  opened: OpenedRecipe,
  consent: Consent,
  explain = (error: unknown): unknown => error,
  flags: BucketFlags = {},
): Promise<void> {
  const home = workspaceHome()
  const workspace = new Workspace(home)
  const folders: string[] = []
  async function run(output: Output): Promise<Conversion> {
    folders.push(workspace.scratch.create(stagingFolder(output)))
    folders.push(workspace.newWorkFolder())
    const [staging, folder] = folders
    const job = {
      ...withOutputAt(opened, output.path),
      ...consent,
      home,
      folder,
      staging,
      partsTo: output.partsTo,
    }
    return runRecipe(job, terminalMeter(), printCaveats).catch((error) => Promise.reject(explain(error)))
  }
  const runAndClear = (output: Output): Promise<Conversion> =>
    withCleanUp(
      () => run(output),
      () => {
        for (const folder of folders) workspace.scratch.remove(folder)
        void sweepClusters(workspace)
      },
    )
  using parts = new DisposableStack()
  parts.defer(() => workspace.close())
  const recipe = await conversionOf(workspace, opened, consent)
  // Whoever types `--force` may not have read the recipe, which could name any object of theirs.
  const guarded = { ...recipe, output: { ...recipe.output, replace: consent.replace && consent.isNamed } }
  const conversion = isBucketUrl(recipe.output.path)
    ? await (await import('./to-bucket.ts')).convertToBucket(guarded, flags, runAndClear)
    : await runAndClear(recipe.output)
  sayConverted(conversion, conversion.path)
  if (conversion.rejectsPath || conversion.setAsideElsewhere > 0) process.exitCode = EXIT.setAside
}
