import type { Conversion } from '../contract/jobs.ts'
import type { Output, Recipe } from '../contract/recipe.ts'
import { openOutlet } from '../engine/s3/outlet.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { accessOf, type BucketFlags } from './bucket-options.ts'
import { terminalMeter, withOrderlyStop } from './terminal.ts'

/** Has `convert` write the recipe's output in the workspace, and uploads that. */
export async function convertToBucket(
  recipe: Recipe,
  flags: BucketFlags,
  convert: (output: Output) => Promise<Conversion>,
): Promise<Conversion> {
  const workspace = new Workspace(workspaceHome())
  using parts = new DisposableStack()
  parts.defer(() => workspace.close())
  const outlet = parts.use(await openOutlet(workspace, recipe, accessOf(flags)))
  const conversion = await convert(outlet.output)
  return await withOrderlyStop((signal) => outlet.upload(conversion, signal, terminalMeter()))
}
