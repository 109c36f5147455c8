import { SluiceError } from '../../contract/errors.ts'
import type { Recipe } from '../../contract/recipe.ts'
import { distinctNames } from '../columns/names.ts'
import type { Table } from '../ingest/table.ts'

export type Chosen = NonNullable<Recipe['columns']>

/** The columns that a recipe writes, under distinct names. */
export function chosenColumns(tables: Table[], { columns }: Recipe): Chosen {
  const present = new Set(tables.flatMap((table) => table.columns.map(({ sourceName }) => sourceName)))
  const chosen = columns ?? [...present].map((name) => ({ sourceName: name, name }))
  const unknown = chosen.find(({ sourceName }) => !present.has(sourceName))
  if (unknown) throw new SluiceError('usage', `There is no column ${unknown.sourceName}.`)
  if (chosen.length === 0) throw new SluiceError('usage', 'No column is chosen.')
  const names = distinctNames(chosen.map(({ name }) => name))
  return chosen.map(({ sourceName }, index) => ({ sourceName, name: names[index] }))
}
