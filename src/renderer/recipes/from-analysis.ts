import type { Analysis } from '../../contract/analysis.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { type RecipeFile, withTables } from '../../contract/recipe-file.ts'
import { type TableRef, tableRefOf } from '../../contract/steps.ts'
import { datasetOf } from '../steps/tables.ts'

/** The window takes each table as it is read now, which may not be as it was when the step or query was made. */
export function withPresentOptions<Table extends TableRef>(table: Table, datasets: Dataset[]): Table {
  const present = <Inner extends TableRef>(inner: Inner): Inner => withPresentOptions(inner, datasets)
  const { source, read, steps = [] } = table
  return {
    ...table,
    source: {
      ...source,
      query: source.query && { ...source.query, tables: source.query.tables.map(present) },
    },
    read: datasetOf(table, datasets)?.options ?? read,
    steps: withTables(steps, present),
  }
}

export function recipeOf(dataset: Dataset, analysis: Analysis | undefined, datasets: Dataset[]): RecipeFile {
  const { name, steps = [], chart, dashboard, model } = analysis ?? {}
  return {
    name,
    ...withPresentOptions(tableRefOf(dataset, steps), datasets),
    chart,
    dashboard: dashboard?.map(({ title, spec, wide }) => ({ title, spec, wide })),
    model,
  }
}
