import type { OpenedRecipe, ReviewedTable } from '../../contract/recipe-file.ts'
import { sourceWords } from '../../contract/recipe-words.ts'
import { useCatalog } from '../catalog/catalog.ts'
import { api } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useReading } from '../opening/reading.ts'
import { useAnalyses } from '../steps/analyses.ts'
import { datasetOf, stepsFrom } from '../steps/tables.ts'

/** The window has one dataset for each source, so it cannot show one that is read in two ways. */
export function readTwice(reads: ReviewedTable[]): ReviewedTable | undefined {
  const ways = Map.groupBy(reads, ({ source }) =>
    JSON.stringify([sourceWords(source), source.parts, source.query]),
  )
  return [...ways.values()].find(
    (alike) => new Set(alike.map(({ read }) => JSON.stringify(read))).size > 1,
  )?.[0]
}

/** Reads all of a recipe's tables, and shows its steps, charts and model as a new analysis. */
export async function openAsAnalysis(opened: OpenedRecipe, reviewed: ReviewedTable[]): Promise<void> {
  const [catalog, datasets, reading] = [useCatalog(), useDatasets(), useReading()]
  for (const { source } of reviewed)
    if (source.category && !catalog.byPath.has(source.path)) await api.addStore(source.path)
  // A store that was just added may have brought settings.
  const { reads } = await api.reviewRecipe(opened)
  for (const table of reads.toReversed()) {
    const { source, read, isReadOtherwise } = table
    const isNewFile = source.path && !source.category && !datasetOf(table, datasets.all)
    const options = isReadOtherwise || isNewFile ? read : undefined
    // The read tells why it failed.
    if (!(await reading.read(source, table === reads[0] ? 'front' : 'none', options))) return
  }
  const { name, chart, dashboard = [], model } = opened.recipe
  const dataset = datasetOf(opened.recipe, datasets.all)!
  const pinned = dashboard.map((each) => ({ ...each, id: crypto.randomUUID() }))
  const steps = stepsFrom(dataset, opened.recipe)
  useAnalyses().open(dataset, { name, steps, chart, dashboard: pinned, model }, 'data')
}
