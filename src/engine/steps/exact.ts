import { DOUBLE, type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { isNested, isNumeric, typeLabel } from '../../contract/columns.ts'
import { commonType } from '../formats/parquet/common-type.ts'
import { NUMBER } from '../query/conditions.ts'
import { quoteText } from '../query/sql.ts'
import { columnFault, type Frame, type FrameColumn } from './frame.ts'
import type { Scope } from './scope.ts'

// DuckDB rounds where two types meet. Here values meet only if none changes.

/** A column as floats, if every value reads the same as one. */
export async function asFloats(
  scope: Scope,
  frame: Frame,
  { name, sql, stored }: FrameColumn,
  qualified = sql,
): Promise<string> {
  if (stored.typeId === Id.DOUBLE) return qualified
  // By way of text, a 32-bit 1.1 stays 1.1.
  if (stored.typeId === Id.FLOAT) return `${qualified}::VARCHAR::DOUBLE`
  const back = `TRY_CAST(${sql}::DOUBLE${stored.typeId === Id.DECIMAL ? '::VARCHAR' : ''} AS ${stored})`
  const [[example]] = await scope.ask(
    [frame],
    `SELECT min(${sql})::VARCHAR FROM ${frame.name} WHERE ${back} IS DISTINCT FROM ${sql}`,
  )
  if (example === null) return `${qualified}::DOUBLE`
  throw columnFault(
    name,
    `${name} would have to become float, which cannot hold ${example}.`,
    'Change the other values to decimal first.',
  )
}

export interface Side {
  frame: Frame
  column: FrameColumn
}

function sharedType(first: FrameColumn, second: FrameColumn): DuckDBType | undefined {
  const common = commonType(first.stored, second.stored)
  if (common || isNested(first.type) || isNested(second.type)) return common
  if (isNumeric(first.type) && isNumeric(second.type)) return DOUBLE
  // The finer of two times, where both are on the wall clock or both are instants.
  const [coarse, fine] =
    first.type.kind === 'date' || second.type.nanoseconds ? [first, second] : [second, first]
  const isAlike = coarse.type.kind === fine.type.kind || coarse.type.kind === 'date'
  return isAlike &&
    (fine.type.kind === 'timestamp' || (fine.type.kind === 'instant' && coarse.type.kind !== 'date'))
    ? fine.stored
    : undefined
}

/** The SQL of both columns as one type, each with its frame's name in front. */
export async function asOneType(scope: Scope, first: Side, second: Side): Promise<string[]> {
  const type = sharedType(first.column, second.column)
  if (!type) {
    const [one, other] = [first, second].map(({ column }) => `${column.name} (${typeLabel(column.type)})`)
    throw columnFault(
      first.column.name,
      `${one} and ${other} have no type in common.`,
      'Change the type of one of them first.',
    )
  }
  const sides = []
  for (const { frame, column } of [first, second]) {
    const sql = `${frame.name}.${column.sql}`
    if (String(column.stored) === String(type)) sides.push(sql)
    else if (type.typeId === Id.DOUBLE && isNumeric(column.type))
      sides.push(await asFloats(scope, frame, column, sql))
    else sides.push(`${sql}::${type}`)
  }
  return sides
}

const SPELLINGS: Partial<Record<string, RegExp>> = {
  date: /^\d{4}-\d\d-\d\d$/,
  timestamp: /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?$/,
  float: /^([+-]?inf|nan)$/i,
}

/** A value for a column, from its text. Beside an integer or a decimal, a finer number widens the column. */
export async function exactValue(
  scope: Scope,
  { name, type, stored }: FrameColumn,
  text: string,
): Promise<string> {
  if (!type.listDepth && type.kind === 'text') return quoteText(text)
  const value = text.trim()
  const isPlainNumber = NUMBER.test(value) && !/e/i.test(value) && value.length <= 19
  if (!type.listDepth && type.kind === 'empty')
    return isPlainNumber && String(Number(value)) === value ? value : quoteText(text)
  if (isNumeric(type) && type.kind !== 'float') {
    if (isPlainNumber || /^[+-]?\d{1,19}$/.test(value)) return value
  } else if (
    !isNested(type) &&
    ((SPELLINGS[type.kind]?.test(value) ?? true) || (type.kind === 'float' && NUMBER.test(value)))
  ) {
    const [[fits]] = await scope.ask([], `SELECT TRY_CAST(${quoteText(value)} AS ${stored}) IS NOT NULL`)
    if (fits) return `${quoteText(value)}::${stored}`
  }
  throw columnFault(
    name,
    `${name} is of type ${typeLabel(type)}, which “${text}” is not.`,
    'Write it as the grid shows plain values, or change the column to text first.',
  )
}
