import { clusterSecrets } from '../../contract/cluster.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { SecretNeed } from '../../contract/feeds/feed.ts'
import type { Source } from '../../contract/recipe.ts'
import { inputOf, type RecipeFile } from '../../contract/recipe-file.ts'
import { secretsOf } from '../../contract/sql.ts'
import type { Step, TableRef } from '../../contract/steps.ts'
import { partsOf } from '../ingest/table.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** A table, and all that its query and its steps read, at any depth. */
export function tablesUnder(table: TableRef, counts = (step: Step) => !step.disabled): TableRef[] {
  const joined = (table.steps ?? []).flatMap((step) => ('table' in step && counts(step) ? step.table : []))
  const inner = [...(table.source.query?.tables ?? []), ...joined]
  return [table, ...inner.flatMap((other) => tablesUnder(other, counts))]
}

/** The passwords of the servers and clusters that it is made on. */
export const secretsUnder = (table: TableRef): SecretNeed[] =>
  tablesUnder(table).flatMap(({ source }) => [
    ...secretsOf(source.query),
    ...(source.cluster ? clusterSecrets(source.cluster) : []),
  ])

/** The files that no output may replace. A step that is off still has its source, and a category all its dates. */
export function filesUnder({ stores }: Workspace, table: TableRef): Source[] {
  return tablesUnder(table, () => true).flatMap(({ source }) => {
    if (!source.category) return source.path ? partsOf(source) : []
    return stores.table.find(source.path) ? stores.snapshot(source.path).inputs(source.category.name) : []
  })
}

/** Of an archive it takes the member that has the name of the recipe's own. */
export async function inputAt(recipe: RecipeFile, path: string): Promise<Source> {
  const contents = await (await import('../workspace/contents.ts')).contentsOf(path)
  if (contents.kind === 'table') return contents.source
  if (contents.kind === 'folder')
    throw new SluiceError('usage', `${path} is a folder.`, { advice: 'Choose files, or a category of it.' })
  const wanted = inputOf(recipe)?.source.member
  const member = contents.members.find(({ name }) => name === wanted)
  if (member) return member.source
  throw new SluiceError('usage', `${path} holds several tables${wanted ? `, but no ${wanted}` : ''}.`, {
    advice: 'Open the one you mean and choose that dataset, or name it with --member.',
  })
}
