import type { Field } from '../../contract/data-type.ts'
import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { Recipe } from '../../contract/recipe.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { distinctNames } from '../columns/names.ts'
import type { Table } from '../ingest/table.ts'

/** A column of a table, and the name to write it under. */
export interface ColumnPick {
  place: number
  name: string
  /** For a field of a struct: its place at each level. */
  within?: number[]
}

export type TypedPick = ColumnPick & Field

export function noSuchColumn(name: string): SluiceError {
  return new SluiceError('usage', `There is no column ${name}.`)
}

/** The columns that a recipe writes, under distinct names. */
export function chosenColumns(table: Table, { columns }: Pick<Recipe, 'columns'>): ColumnPick[] {
  const places = new Map(table.columns.map(({ sourceName }, place) => [sourceName, place]))
  const chosen = columns ?? [...places.keys()].map((name) => ({ sourceName: name, name }))
  const unknown = chosen.find(({ sourceName }) => !places.has(sourceName))
  if (unknown) throw noSuchColumn(unknown.sourceName)
  if (chosen.length === 0) throw new SluiceError('usage', 'No column is chosen.')
  const names = distinctNames(chosen.map(({ name }) => name))
  return chosen.map(({ sourceName }, index) => ({ place: places.get(sourceName)!, name: names[index] }))
}

function leavesOf(pick: TypedPick): TypedPick[] {
  if (pick.type.kind !== 'struct') return [pick]
  return pick.type.fields.flatMap(({ name, type }, index) =>
    leavesOf({ ...pick, name: `${pick.name}_${name}`, type, within: [...(pick.within ?? []), index] }),
  )
}

/** With each struct's fields in its place. A column that was there before keeps its name. */
export function spreadStructs(picks: TypedPick[]): TypedPick[] {
  const leaves = picks.flatMap(leavesOf)
  if (leaves.length > LIMITS.columns) throw tooManyColumns()
  const ownFirst = leaves.toSorted((a, b) => Number(Boolean(a.within)) - Number(Boolean(b.within)))
  const names = distinctNames(ownFirst.map(({ name }) => name))
  const nameOf = new Map(ownFirst.map((leaf, index) => [leaf, names[index]]))
  return leaves.map((leaf) => ({ ...leaf, name: nameOf.get(leaf)! }))
}
