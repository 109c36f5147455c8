import type { Analysis, PinnedChart } from './analysis.ts'
import type { Cluster } from './cluster.ts'
import type { SaveTarget } from './desktop.ts'
import { type Failure, SluiceError } from './errors.ts'
import type { Job } from './jobs.ts'
import { mergeReadOptions, type OutputSettings, type ReadOptions, type Source } from './recipe.ts'
import type { Step, TableRef } from './steps.ts'

/** It cannot ask to replace a file. Only whoever runs the recipe can. */
export interface RecipeOutput extends OutputSettings {
  path: string
  /** Of the steps' result, in order. All of them if left out. */
  columns?: string[]
}

/** What a recipe file holds. Once it is read, every path in it is absolute. */
export interface RecipeFile extends TableRef, Partial<Pick<Analysis, 'name' | 'chart' | 'model'>> {
  output?: RecipeOutput
  dashboard?: Omit<PinnedChart, 'id'>[]
}

export interface OpenedRecipe {
  /** Of its file. */
  path: string
  recipe: RecipeFile
}

export interface ReviewedTable {
  source: Source
  /** The recipe's, over a category's own settings. */
  read: ReadOptions
  /** Its files that are not there. */
  missing: string[]
  /** Set if the workspace has the dataset or the category with other options, which opening it so would replace. */
  isReadOtherwise: boolean
}

/** All that a recipe would touch. No data is read to find it. */
export interface RecipeReview {
  /** The recipe's own source comes first. A query is followed by its tables. */
  reads: ReviewedTable[]
  /** The output comes first. A listing of rows set aside is there only if one is in the way. */
  writes: { path: string; exists: boolean }[]
  /** Why it cannot run, even if it may replace files. */
  refusal?: Failure
}

export interface RecipesApi {
  /** Those of the paths that are meant as recipes, whether or not they are valid. */
  recipesAmong(paths: string[]): Promise<string[]>
  readRecipe(path: string): Promise<OpenedRecipe>
  /** The output's path may be relative to the target's folder. */
  saveRecipe(target: SaveTarget, recipe: RecipeFile): Promise<void>
  reviewRecipe(opened: OpenedRecipe): Promise<RecipeReview>
  /** The table at a path that would take the place of the recipe's input. */
  recipeInputAt(recipe: RecipeFile, path: string): Promise<Source>
  /** As `sluice run` does, so no dataset's options change. */
  runRecipe(opened: OpenedRecipe, replace: boolean): Promise<Job>
}

/** The table that other data takes the place of: the recipe's own, or its query's only one. */
export function inputOf(table: TableRef): TableRef | undefined {
  const tables = table.source.query?.tables
  if (!tables) return table
  return tables.length === 1 ? inputOf(tables[0]) : undefined
}

/** The same recipe, where it ran, on other data if there is a `source`. `read` goes over its read options. */
export function withInput<Table extends TableRef>(
  table: Table,
  source: Source | undefined,
  read: ReadOptions = {},
): Table {
  const { query, cluster } = table.source
  if (!query)
    return {
      ...table,
      source: source ? sourceOn(source, source.cluster ?? cluster) : table.source,
      read: mergeReadOptions(table.read ?? {}, read),
    }
  if (query.tables.length !== 1) {
    throw new SluiceError(
      'usage',
      `The recipe’s query reads ${query.tables.length} tables, so it has no one input to replace.`,
      {
        advice: 'Change their paths in the recipe.',
      },
    )
  }
  return {
    ...table,
    source: { path: '', query: { ...query, tables: [withInput(query.tables[0], source, read)] } },
  }
}

/** With `change` made to the table of each join and append, disabled or not. */
export const withTables = (steps: Step[], change: (table: TableRef) => TableRef): Step[] =>
  steps.map((step) => ('table' in step ? { ...step, table: change(step.table) } : step))

/** The same source on a cluster, or on this computer. A database answers its queries itself. */
export function sourceOn({ cluster: _own, ...source }: Source, cluster?: Cluster): Source {
  if (source.query?.server) return source
  if (!source.query) return cluster ? { ...source, cluster } : source
  const tables = source.query.tables.map((table) => tableOn(table, cluster))
  return { ...source, query: { ...source.query, tables, cluster } }
}

/** With all that its steps read. */
export const tableOn = <Table extends TableRef>(table: Table, cluster?: Cluster): Table => ({
  ...table,
  source: sourceOn(table.source, cluster),
  ...(table.steps && { steps: withTables(table.steps, (other) => tableOn(other, cluster)) }),
})
