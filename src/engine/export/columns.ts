import { SluiceError } from '../../contract/errors.ts'
import type { Recipe } from '../../contract/recipe.ts'
import { distinctNames } from '../columns/names.ts'
import type { Table } from '../ingest/table.ts'

/** A column of a table, and the name to write it under. */
export interface ColumnPick {
  place: number
  name: string
}

/** The columns that a recipe writes, under distinct names. */
export function chosenColumns(table: Table, { columns }: Recipe): ColumnPick[] {
  const places = new Map(table.columns.map(({ sourceName }, place) => [sourceName, place]))
  const chosen = columns ?? [...places.keys()].map((name) => ({ sourceName: name, name }))
  const unknown = chosen.find(({ sourceName }) => !places.has(sourceName))
  if (unknown) throw new SluiceError('usage', `There is no column ${unknown.sourceName}.`)
  if (chosen.length === 0) throw new SluiceError('usage', 'No column is chosen.')
  const names = distinctNames(chosen.map(({ name }) => name))
  return chosen.map(({ sourceName }, index) => ({ place: places.get(sourceName)!, name: names[index] }))
}
