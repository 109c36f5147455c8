import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import type { Recipe } from '../../contract/recipe.ts'
import type { Outlet } from '../s3/outlet.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** Undefined for an output on this computer, which has no use for the S3 client. */
export async function outletFor(workspace: Workspace, recipe: Recipe): Promise<Outlet | undefined> {
  if (!isBucketUrl(recipe.output.path)) return undefined
  return (await import('../s3/outlet.ts')).openOutlet(workspace, recipe)
}
