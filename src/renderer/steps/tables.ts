import type { Dataset } from '../../contract/dataset.ts'
import type { Source } from '../../contract/recipe.ts'
import { type Step, type TableRef, tableRefOf, tablesIn } from '../../contract/steps.ts'

/** A source that comes from a recipe may have its keys in another order. */
const sourceKey = ({ path, member, parts, category, query, cluster }: Source): string =>
  JSON.stringify([
    path,
    member,
    parts,
    category?.name,
    category?.from,
    category?.to,
    query?.sql,
    query?.server?.url,
    (query?.cluster ?? cluster)?.url,
    (query?.cluster ?? cluster)?.storage,
  ])

/** A new join or append has a table with no source yet. */
export const isChosen = ({ source }: TableRef): boolean => Boolean(source.path || source.query)

export const datasetOf = ({ source }: TableRef, datasets: Dataset[]): Dataset | undefined =>
  datasets.find((dataset) => sourceKey(dataset.source) === sourceKey(source))

/** Differs whenever the same steps could give another result. */
export function versionOf(dataset: Dataset, steps: Step[], datasets: Dataset[]): string {
  const others = tablesIn(steps).map((table) => datasetOf(table, datasets)?.revision)
  return JSON.stringify([dataset.revision, tableRefOf(dataset).steps, others])
}

/** The table's steps, as they would start from the dataset's columns under their present names. */
export function stepsFrom(dataset: Dataset, { steps = [] }: TableRef): Step[] {
  const [renaming] = tableRefOf(dataset).steps
  if (renaming?.kind !== 'rename') return steps
  if (JSON.stringify(renaming) === JSON.stringify(steps[0])) return steps.slice(1)
  const names = renaming.names.map(({ column, name }) => ({ column: name, name: column }))
  return [{ kind: 'rename', names }, ...steps]
}
