import { isTemporal, typeLabel } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import {
  canPredict,
  canRespond,
  isAlwaysCategorical,
  MODEL_LIMITS,
  type ModelSpec,
  type Term,
} from '../../contract/regression.ts'
import type { SqlColumn } from '../query/relation.ts'
import type { RowSet } from '../query/row-set.ts'

export interface Category extends SqlColumn {
  reference?: string
}

/** A model's columns. */
export interface Variables {
  /** The numeric predictors, and then the response. */
  numbers: SqlColumn[]
  categories: Category[]
}

export function variablesOf(rows: RowSet, { response, predictors }: ModelSpec): Variables {
  if (predictors.length > MODEL_LIMITS.predictors)
    throw new SluiceError(
      'limit',
      `The model has ${predictors.length} predictors, and the limit is ${MODEL_LIMITS.predictors}.`,
      { advice: 'Take some out.' },
    )
  const outcome = rows.column(response)
  // An empty column is refused later, for having no values.
  if (!canRespond(outcome.type) && outcome.type.kind !== 'empty')
    throw new SluiceError('usage', `The response ${response} is ${typeLabel(outcome.type)}, not numbers.`, {
      advice: 'Choose another response, or change its type.',
    })
  const variables: Variables = { numbers: [], categories: [] }
  const seen = new Set([response])
  for (const { column: name, categorical, reference } of predictors) {
    const column = rows.column(name)
    if (seen.has(name))
      throw new SluiceError('usage', `${name} is in the model twice.`, { advice: 'Name each column once.' })
    seen.add(name)
    if (!canPredict(column.type))
      throw new SluiceError('usage', `${name} is ${typeLabel(column.type)}, which cannot be a predictor.`, {
        advice: 'Take it out, or make a column of numbers or text from it.',
      })
    if (categorical || isAlwaysCategorical(column.type)) variables.categories.push({ ...column, reference })
    else variables.numbers.push(column)
  }
  variables.numbers.push(outcome)
  return variables
}

export function unitOf({ type }: SqlColumn): Term['unit'] {
  if (type.kind === 'date') return 'day'
  return isTemporal(type) || type.kind === 'time' ? 'second' : undefined
}

export function asDouble(column: SqlColumn): string {
  const unit = unitOf(column)
  if (!unit) return `${column.sql}::DOUBLE`
  return unit === 'day' ? `(epoch(${column.sql}) / 86400)` : `epoch(${column.sql})`
}

export const mayBeInfinite = ({ type }: SqlColumn): boolean => type.kind === 'float' || isTemporal(type)

/** The SQL for whether the model can use a row. */
export function isComplete({ numbers, categories }: Variables): string {
  return [...numbers, ...categories]
    .map((column) => (mayBeInfinite(column) ? `isfinite(${column.sql})` : `${column.sql} IS NOT NULL`))
    .join(' AND ')
}

/** As text, since DuckDB reads a bare number as a decimal, and may round that to another double. */
export const double = (value: number): string => `'${value}'::DOUBLE`
