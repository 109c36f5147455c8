import { isNumeric } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { StepSettings } from '../../contract/steps.ts'
import { condition } from '../query/conditions.ts'
import { NOT_FINITE, NUMBER } from '../query/literals.ts'
import { summarise } from '../query/measures.ts'
import { quoteText, withLeadingZero } from '../query/sql.ts'
import { asFloats, asOneType, withValue } from './exact.ts'
import {
  columnFault,
  columnOf,
  columnsOf,
  type Frame,
  type FrameColumn,
  orderOf,
  textOf,
  valueOf,
} from './frame.ts'
import type { Scope } from './scope.ts'
import { checkedPattern } from './text.ts'

/** Numbers are compared as numbers, so that -999 also finds -999.0. A value that a column cannot hold is just not in it. */
function isListed(column: FrameColumn, values: string[], patterns: string[]): string {
  const text = textOf(column)
  const spellings = column.type.kind === 'float' ? [NUMBER, NOT_FINITE] : [NUMBER]
  const isNumber = (value: string): boolean => spellings.some((spelling) => spelling.test(value.trim()))
  const numbers = isNumeric(column.type) ? values.filter(isNumber) : []
  const texts = values.filter((value) => !numbers.includes(value))
  return [
    ...(numbers.length > 0 ? [condition(column, { column: column.name, op: 'in', values: numbers })] : []),
    ...(texts.length > 0 ? [`${text} IN (${texts.map(quoteText).join(', ')})`] : []),
    ...patterns.map((pattern) => `regexp_full_match(${text}, ${pattern})`),
  ].join(' OR ')
}

export async function missing(
  scope: Scope,
  frame: Frame,
  { columns, values, patterns = [] }: StepSettings['missing'],
): Promise<Frame> {
  const chosen = columnsOf(frame, columns)
  if (values.length + patterns.length === 0) throw new SluiceError('usage', 'No value is listed.')
  const checked = await Promise.all(patterns.map((pattern) => checkedPattern(scope, pattern)))
  const tests = chosen.map((column) => isListed(column, values, checked))
  scope.tell(
    [frame],
    `(SELECT unnest([${tests.join(', ')}]) AS hit FROM ${frame.name}) WHERE hit`,
    'value',
    (many) => `Made ${many} missing.`,
  )
  return scope.withColumns(
    frame,
    chosen.map(({ name, sql }, index) => [name, `CASE WHEN ${tests[index]} THEN NULL ELSE ${sql} END`]),
  )
}

async function withAverage(
  scope: Scope,
  frame: Frame,
  column: FrameColumn,
  of: 'mean' | 'median',
): Promise<string> {
  const figure = summarise({ from: frame.name, keys: [], measures: [{ of, column }] })
  const [[text]] = await scope.ask(
    [frame],
    `SELECT ${withLeadingZero('m0', column.type)}::VARCHAR FROM (${figure})`,
  )
  if (text === null) return column.sql
  const { kind } = column.type
  if (kind === 'boolean') throw columnFault(column.name, `${column.name} is boolean, which a ${of} is not.`)
  scope.notices.push(async () => [
    { level: 'info', message: `The ${of} is ${String(text).replace(/\.0$/, '')}.` },
  ])
  if (!isNumeric(column.type)) return `coalesce(${column.sql}, ${quoteText(String(text))})`
  if (kind !== 'float' && Number.isSafeInteger(Number(text)))
    return filled(scope, frame, column, { from: 'value', value: String(text) })
  return `coalesce(${await asFloats(scope, frame, column)}, ${quoteText(String(text))}::DOUBLE)`
}

async function filled(
  scope: Scope,
  frame: Frame,
  column: FrameColumn,
  { from, value = '' }: Omit<StepSettings['fill'], 'column'>,
): Promise<string> {
  switch (from) {
    case 'value':
      return `coalesce(${(await withValue(scope, frame, column, value)).join(', ')})`
    case 'column':
      return `coalesce(${(await asOneType(scope, { frame, column }, { frame, column: columnOf(frame, value) })).join(', ')})`
    case 'previous':
      return `last_value(${column.sql} IGNORE NULLS) OVER (ORDER BY ${orderOf(frame)} ROWS UNBOUNDED PRECEDING)`
    default:
      return withAverage(scope, frame, column, from)
  }
}

export async function fill(scope: Scope, frame: Frame, step: StepSettings['fill']): Promise<Frame> {
  const column = columnOf(frame, step.column)
  scope.tell(
    [frame],
    `${frame.name} WHERE ${column.sql} IS NULL`,
    'missing value',
    (many) => `Found ${many}.`,
  )
  const isCostly = frame.isCostly || step.from === 'previous'
  return scope.withColumns(frame, [[column.name, await filled(scope, frame, column, step)]], undefined, {
    isCostly,
  })
}

/** The column before and after, as one type. */
async function replaced(
  scope: Scope,
  frame: Frame,
  column: FrameColumn,
  { match, find, replacement }: StepSettings['replace'],
): Promise<string[]> {
  if (match === 'whole') {
    const isFound = condition(column, { column: column.name, op: '=', value: find })
    const [own, value] = await withValue(scope, frame, column, replacement)
    return [own, `CASE WHEN ${isFound} THEN ${value} ELSE ${own} END`]
  }
  const text = valueOf(column, 'text')
  if (!find) throw new SluiceError('usage', 'There is nothing to find.')
  if (match === 'part') return [text, `replace(${text}, ${quoteText(find)}, ${quoteText(replacement)})`]
  const pattern = await checkedPattern(scope, find, replacement)
  return [text, `regexp_replace(${text}, ${pattern}, ${quoteText(replacement)}, 'g')`]
}

export async function replace(scope: Scope, frame: Frame, step: StepSettings['replace']): Promise<Frame> {
  const column = columnOf(frame, step.column)
  const [own, value] = await replaced(scope, frame, column, step)
  scope.tell([frame], `${frame.name} WHERE ${value} != ${own}`, 'value', (many) => `Changed ${many}.`)
  return scope.withColumns(frame, [[column.name, value]])
}
