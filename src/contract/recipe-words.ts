import type { Cluster } from './cluster.ts'
import { choiceLabel, type ColumnOptions, READ_AS, type ReadOptions, type Source } from './recipe.ts'
import type { RecipeOutput } from './recipe-file.ts'
import { describeStep, tableName } from './step-words.ts'
import type { Step, TableRef } from './steps.ts'

/** One thing that a recipe does, as both the window and the command line show it. */
export interface RecipeLine {
  /** Such as `2.`, for a step. */
  mark?: string
  words: string
  isOff?: boolean
  /** SQL, whole and as it is written. */
  code?: string
  /** What is done first to the tables that it reads. */
  within: RecipeLine[]
}

function stepLine(step: Step, index: number): RecipeLine {
  const code = 'expression' in step && step.expression?.trim() ? step.expression : undefined
  return {
    mark: `${index + 1}.`,
    // Words would cut an expression short.
    words: code && step.kind === 'compute' ? `Compute ${step.name} as` : describeStep(step),
    isOff: step.disabled,
    code,
    within: 'table' in step ? recipeLines(step.table) : [],
  }
}

export function recipeLines({ source: { query }, steps = [] }: TableRef): RecipeLine[] {
  const lines = steps.map(stepLine)
  if (!query) return lines
  const within = query.tables.map((table) => ({
    words: `${table.name} is ${tableName(table)}`,
    within: recipeLines(table),
  }))
  return [
    {
      words: `Run the query ${query.name}${query.server ? ` on ${query.server.url}` : clusterWords(query.cluster)}`,
      code: query.sql,
      within,
    },
    ...lines,
  ]
}

const clusterWords = (cluster?: Cluster): string =>
  cluster ? ` on the cluster ${cluster.url}, with the storage ${cluster.storage}` : ''

/** With its full path, and its cluster. Further parts are not named. */
export const sourceWords = (source: Source): string => filesWords(source) + clusterWords(source.cluster)

function filesWords({ path, member, category, query }: Source): string {
  if (query) return `The result of the query ${query.name}`
  if (!category) return member === undefined ? path : `${member} in ${path}`
  const { name, from, to } = category
  return `The category ${name} of ${path}${from ? `, from ${from}` : ''}${to ? `, up to ${to}` : ''}`
}

const spaced = (key: string): string => key.replace(/[A-Z]/g, ' $&').toLowerCase()

const settingWords = (settings: object): string[] =>
  Object.entries(settings)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => (value === true ? spaced(key) : `${spaced(key)} ${JSON.stringify(value)}`))

const columnWords = ({ readAs, ...options }: ColumnOptions): string[] => [
  ...(readAs ? [`as ${READ_AS[readAs].toLowerCase()}`] : []),
  ...settingWords(options),
]

/** Empty if everything is left to the probe. */
export function readWords({ columns = {}, ...settings }: ReadOptions): string {
  const ofColumns = Object.entries(columns).map(
    ([name, options]) => `${name}: ${columnWords(options).join(', ')}`,
  )
  return [...settingWords(settings), ...ofColumns].join('; ')
}

export function outputWords({ format, codec, sort = [], ...settings }: RecipeOutput): string {
  const order = sort.length > 0 ? [describeStep({ kind: 'sort', by: sort }).replace('Sort', 'sorted')] : []
  return [choiceLabel({ format, codec }), ...order, ...settingWords({ ...settings, path: undefined })].join(
    '; ',
  )
}
