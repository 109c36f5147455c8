import type { Analysis } from '../../contract/analysis.ts'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { Shape, Step } from '../../contract/steps.ts'
import { api } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useTabs } from '../datasets/tabs.ts'
import { useToasts } from '../ui/toasts.ts'
import { useAnalyses } from './analyses.ts'
import { withRenamed } from './renamed.ts'

const shapeOf = async ({ id }: Dataset, steps: Step[]): Promise<Shape | undefined> =>
  steps.length > 0 ? api.shape(id, steps).catch(() => undefined) : undefined

const outline = (shape: Shape | undefined, nameOf = (name: string): string => name): string =>
  JSON.stringify(shape?.columns.map((columns) => columns.map(({ name, type }) => [nameOf(name), type])))

/**
 * Renames a column of a dataset, and in its analyses. Where that would change what the steps make, as when an append
 * matches the column by name, a first step gives it its old name back instead.
 */
export async function renameEverywhere(dataset: Dataset, column: Column, to: string): Promise<void> {
  const [analyses, datasets, toasts] = [useAnalyses(), useDatasets(), useToasts()]
  const from = column.name
  const before = await Promise.all(
    analyses.of(dataset.id).map(async ({ id, steps }) => [id, await shapeOf(dataset, steps)] as const),
  ).then((shapes) => new Map(shapes))

  await datasets.rename(dataset, column, to)
  const now = datasets.byId
    .get(dataset.id)
    ?.columns.find(({ sourceName }) => sourceName === column.sourceName)
  if (!now || now.name === from) return
  const name = now.name

  async function follow(analysis: Analysis): Promise<void> {
    const renamed = withRenamed(analysis, from, name)
    const expected = outline(before.get(analysis.id), (other) => (other === from ? name : other))
    if (outline(await shapeOf(dataset, renamed.steps)) === expected) return analyses.replace(renamed)
    analyses.replace({
      ...analysis,
      steps: [{ kind: 'rename', names: [{ column: name, name: from }] }, ...analysis.steps],
    })
    useTabs().update(dataset.id, { previewed: undefined })
    toasts.confirm(`${analysis.name} needs the name ${from}, so a first step gives it back`, 8000)
  }
  await Promise.all(analyses.of(dataset.id).map(follow))
}
