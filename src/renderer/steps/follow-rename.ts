import type { Analysis } from '../../contract/analysis.ts'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { Step } from '../../contract/steps.ts'
import { api } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useTabs } from '../datasets/tabs.ts'
import { useToasts } from '../ui/toasts.ts'
import { useAnalyses } from './analyses.ts'
import { withRenamed } from './renamed.ts'

const NEWS_MS = 8000

const outline = (results: Column[][], nameOf = (name: string): string => name): string =>
  JSON.stringify(results.map((columns) => columns.map(({ name, type }) => [nameOf(name), type])))

/**
 * Renames a column in an analysis. Where that would change what the steps make, as when an append matches the column
 * by name, a first step gives it its old name back instead.
 */
async function follow(analysis: Analysis, from: string, to: string): Promise<void> {
  const analyses = useAnalyses()
  const { id, datasetId, steps } = analysis
  const renamed = withRenamed(analysis, from, to)
  analyses.replace(renamed)
  if (steps.length === 0) return

  const back: Step = { kind: 'rename', names: [{ column: to, name: from }] }
  const before = await api.shape(datasetId, [back, ...steps])
  const after = await api.shape(datasetId, renamed.steps)
  if (outline(after.columns) === outline(before.columns.slice(1), (name) => (name === from ? to : name)))
    return

  // On a large table the answers take long enough for the user to go on working.
  const now = analyses.all.find((other) => other.id === id)
  if (!now) return
  const kept = now === renamed ? analysis : withRenamed(now, to, from)
  analyses.replace({ ...kept, steps: [back, ...kept.steps] })
  useTabs().update(datasetId, { previewed: undefined })
  useToasts().confirm(`${kept.name} needs the name ${from}, so a first step gives it back`, NEWS_MS)
}

/** Renames a column of a dataset, and in all its analyses. */
export async function renameEverywhere(dataset: Dataset, column: Column, to: string): Promise<void> {
  const datasets = useDatasets()
  await datasets.rename(dataset, column, to)
  const now = datasets.byId
    .get(dataset.id)
    ?.columns.find(({ sourceName }) => sourceName === column.sourceName)
  if (!now || now.name === column.name) return
  for (const analysis of useAnalyses().of(dataset.id))
    void useToasts().attempt(`${analysis.name} was not checked after the rename`, () =>
      follow(analysis, column.name, now.name),
    )
}
