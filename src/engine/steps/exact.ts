import {
  BIGINT,
  DECIMAL,
  DOUBLE,
  type DuckDBType,
  DuckDBTypeId as Id,
  TIME_NS,
  VARCHAR,
} from '@duckdb/node-api'
import { isNested, isNumeric, typeLabel } from '../../contract/columns.ts'
import { MAX_DECIMAL_DIGITS } from '../columns/numbers.ts'
import { commonType } from '../formats/parquet/common-type.ts'
import { isFinerThan, NOT_FINITE, NUMBER, unitsOf } from '../query/literals.ts'
import { quoteText, textForm } from '../query/sql.ts'
import { decimalText } from '../text/decimal.ts'
import { columnFault, type Frame, type FrameColumn, textOf } from './frame.ts'
import type { Scope } from './scope.ts'

// DuckDB rounds where two types meet. Here values meet only if none changes.

/** A column as floats, if every value reads the same as one. */
export async function asFloats(
  scope: Scope,
  frame: Frame,
  { name, sql, type, stored }: FrameColumn,
  qualified = sql,
): Promise<string> {
  if (stored.typeId === Id.DOUBLE) return qualified
  // By way of text, a 32-bit 1.1 stays 1.1.
  if (stored.typeId === Id.FLOAT) return `${qualified}::VARCHAR::DOUBLE`
  const back = `TRY_CAST(${sql}::DOUBLE${stored.typeId === Id.DECIMAL ? '::VARCHAR' : ''} AS ${stored})`
  const [[example]] = await scope.ask(
    [frame],
    `SELECT ${textForm(`min(${sql})`, type)} FROM ${frame.name} WHERE ${back} IS DISTINCT FROM ${sql}`,
  )
  if (example === null) return `${qualified}::DOUBLE`
  throw columnFault(
    name,
    `${name} would have to become float, which cannot hold ${example}.`,
    'Change the other values to decimal first.',
  )
}

interface Side {
  frame: Frame
  column: FrameColumn
}

function sharedType(first: FrameColumn, second: FrameColumn): DuckDBType | undefined {
  const common = commonType(first.stored, second.stored)
  if (common || isNested(first.type) || isNested(second.type)) return common
  if (isNumeric(first.type) && isNumeric(second.type)) return DOUBLE
  if (first.type.kind === 'text' && second.type.kind === 'text') return VARCHAR
  if (first.type.kind === 'time' && second.type.kind === 'time') return TIME_NS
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

const WALL_CLOCK = /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/
/** A cast takes more than these, and drops what it has no place for. */
const SPELLINGS: Partial<Record<Id, RegExp>> = {
  [Id.DATE]: /^\d{4}-\d\d-\d\d$/,
  [Id.TIME]: /^\d\d?:\d\d(:\d\d(\.\d{1,6})?)?$/,
  [Id.TIME_NS]: /^\d\d?:\d\d(:\d\d(\.\d{1,9})?)?$/,
  [Id.TIMESTAMP]: WALL_CLOCK,
  [Id.TIMESTAMP_NS]: WALL_CLOCK,
}

async function fits(scope: Scope, text: string, type: DuckDBType): Promise<boolean> {
  return Boolean((await scope.ask([], `SELECT TRY_CAST(${quoteText(text)} AS ${type}) IS NOT NULL`))[0][0])
}

/** The narrowest type for both a column of integers or decimals and a number, if there is one. */
async function holding(
  scope: Scope,
  frame: Frame,
  { sql, type, stored }: FrameColumn,
  number: string,
): Promise<DuckDBType | undefined> {
  const [whole, fraction = ''] = number.replace(/^-?0?/, '').split('.')
  const digits = whole.length + fraction.length
  const isFiner = fraction.length > (type.scale ?? 0)
  if (!isFiner && (await fits(scope, number, stored))) return stored
  if (digits > MAX_DECIMAL_DIGITS) return undefined
  const isInteger = type.kind === 'integer' && !isFiner && (await fits(scope, number, BIGINT))
  const common = commonType(stored, isInteger ? BIGINT : DECIMAL(digits, fraction.length))
  if (common || !isFiner) return common
  // The widest decimals have no digit to spare, unless their values leave some.
  const finer = DECIMAL(MAX_DECIMAL_DIGITS, fraction.length)
  const tooLong = `${frame.name} WHERE ${sql} IS NOT NULL AND TRY_CAST(${sql} AS ${finer}) IS NULL`
  return (await scope.count([frame], tooLong)) === 0 ? finer : undefined
}

/** The SQL of a column and of a value for it, as one type. A finer or larger number widens integers and decimals. */
export async function withValue(
  scope: Scope,
  frame: Frame,
  column: FrameColumn,
  text: string,
): Promise<[column: string, value: string]> {
  const { name, sql, type, stored } = column
  if (!type.listDepth && type.kind === 'text') return [textOf(column), quoteText(text)]
  const value = text.trim()
  if (!type.listDepth && type.kind === 'empty') {
    const isNumber = NUMBER.test(value) && String(Number(value)) === value
    const own = !isNumber ? VARCHAR : Number.isSafeInteger(Number(value)) ? BIGINT : DOUBLE
    return [`${sql}::${own}`, `${quoteText(text)}::${own}`]
  }
  if (isNumeric(type) && type.kind !== 'float' && NUMBER.test(value)) {
    const { units, isExact } = unitsOf(value, MAX_DECIMAL_DIGITS)
    const number = decimalText(units, MAX_DECIMAL_DIGITS).replace(/\.?0*$/, '')
    const both = isExact && (await holding(scope, frame, column, number))
    if (both) return [both === stored ? sql : `${sql}::${both}`, `${quoteText(number)}::${both}`]
    throw columnFault(
      name,
      `No type holds every digit of both ${name} and ${value}.`,
      'Change the column to float or to text first.',
    )
  }
  const isSpelled = isNumeric(type)
    ? type.kind === 'float' && (NUMBER.test(value) || NOT_FINITE.test(value))
    : !isNested(type) && (SPELLINGS[stored.typeId]?.test(value) ?? true) && !isFinerThan(type, value)
  if (isSpelled && (await fits(scope, value, stored))) return [sql, `${quoteText(value)}::${stored}`]
  throw columnFault(
    name,
    `${name} is of type ${typeLabel(type)}, which “${text}” is not.`,
    'Write it as the grid shows plain values, or change the column to text first.',
  )
}
