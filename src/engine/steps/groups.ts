import { DuckDBTypeId as Id } from '@duckdb/node-api'
import { SluiceError } from '../../contract/errors.ts'
import type { Measure, StepSettings } from '../../contract/steps.ts'
import { distinctNames } from '../columns/names.ts'
import { type SqlMeasure, summarise } from '../query/measures.ts'
import { quoteName, quoteText, textForm } from '../query/sql.ts'
import { storable } from '../query/storable.ts'
import { counted } from '../text/words.ts'
import {
  columnFault,
  columnOf,
  columnsOf,
  type Frame,
  type FrameColumn,
  named,
  orderOf,
  OTHER_ROWS,
  sortKeyOf,
} from './frame.ts'
import { checkNames, type Scope } from './scope.ts'

const MAX_PIVOT_COLUMNS = 1000

const keysOf = (frame: Frame, by: string[]): FrameColumn[] => (by.length > 0 ? columnsOf(frame, by) : [])
const inOrder = (keys: FrameColumn[]): string => keys.map(({ sql }) => sortKeyOf(sql, false)).join(', ')

/** The kept table of each group's keys and measures, under these names. */
async function groupsOf(
  scope: Scope,
  frame: Frame,
  keys: FrameColumn[],
  measures: Measure[],
  names: string[],
): Promise<Frame> {
  const select = summarise({
    from: frame.name,
    keys: keys.map(({ sql }) => sql),
    measures: measures.map((each): SqlMeasure => ({
      ...each,
      column: each.column ? columnOf(frame, each.column) : undefined,
    })),
    order: orderOf(frame),
    names: names.map(quoteName),
  })
  const sums = (await scope.schema([frame], select)).filter(({ type }) => type.typeId === Id.HUGEINT)
  if (sums.length === 0) return scope.lookup([frame], 'groups', select)
  const recast = (cast: (sum: (typeof sums)[number]) => string, from: string): string =>
    `SELECT * REPLACE (${sums.map((sum) => `${cast(sum)} AS ${quoteName(sum.name)}`).join(', ')})\nFROM ${from}`
  const wide = await scope.lookup(
    [frame],
    'sums',
    recast(({ name, type }) => storable(quoteName(name), type), `(${select})`),
  )
  // A sum of integers is an integer, unless it outgrows one.
  const tests = sums.map(
    ({ name }) => `count(${quoteName(name)}) = count(TRY_CAST(${quoteName(name)} AS BIGINT))`,
  )
  const [fits] = await scope.ask([wide], `SELECT ${tests.join(', ')} FROM ${wide.name}`)
  return scope.derive(
    [wide],
    recast((sum) => quoteName(sum.name) + (fits[sums.indexOf(sum)] ? '::BIGINT' : ''), wide.name),
    { helper: 'groups' },
  )
}

export async function group(
  scope: Scope,
  frame: Frame,
  { by, measures, keepRows }: StepSettings['group'],
): Promise<Frame> {
  const keys = keysOf(frame, by)
  if (measures.length === 0 && (keepRows || keys.length === 0))
    throw new SluiceError('usage', 'There is no figure to work out.')
  const names = [...keys, ...measures].map(({ name }) => name)
  checkNames(names, [])
  const groups = await groupsOf(scope, frame, keys, measures, names)
  if (!keepRows) return scope.numbered(groups, inOrder(keys))
  const on = keys
    .map(({ sql }) => `${frame.name}.${sql} IS NOT DISTINCT FROM ${groups.name}.${sql}`)
    .join(' AND ')
  return scope.withLookup(
    frame,
    measures.map(({ name }) => [name, `${groups.name}.${quoteName(name)}`]),
    [[groups, on || 'true']],
  )
}

export async function pivot(
  scope: Scope,
  frame: Frame,
  { by, column, measure }: StepSettings['pivot'],
): Promise<Frame> {
  const [keys, spread] = [keysOf(frame, by), columnOf(frame, column)]
  if (by.includes(column)) throw columnFault(column, `${column} cannot make both the rows and the columns.`)
  const different = `SELECT DISTINCT ${spread.sql} AS value FROM ${frame.name} LIMIT ${MAX_PIVOT_COLUMNS + 1}`
  const found = await scope.ask(
    [frame],
    `SELECT ${textForm('value', spread.type)} FROM (${different}) ORDER BY value NULLS LAST`,
  )
  if (found.length > MAX_PIVOT_COLUMNS)
    throw columnFault(
      column,
      `${column} has more than the limit of ${counted(MAX_PIVOT_COLUMNS, 'different value')} for a pivot.`,
      'Filter or group it first.',
    )
  const values = found.map(([value]) => value as string | null)
  const keyNames = keys.map(({ name }) => name)
  const [figure] = distinctNames([...keyNames, column, 'figure']).slice(-1)
  const cells = await groupsOf(scope, frame, [...keys, spread], [measure], [...keyNames, column, figure])
  const titles = values.map((value) =>
    value === null ? '(missing)' : value.replaceAll('\0', '').trim() ? value.replaceAll('\0', '') : '(empty)',
  )
  const names = distinctNames([...keyNames, ...titles]).slice(keys.length)
  const isCount = measure.of === 'count' || measure.of === 'distinct'
  const picks = values.map((value, index) => {
    const isValue = value === null ? `${spread.sql} IS NULL` : isSame(spread, value)
    const cell = `any_value(${cells.name}.${quoteName(figure)}) FILTER (${isValue})`
    return named(isCount ? `coalesce(${cell}, 0)` : cell, names[index])
  })
  if (keys.length + picks.length === 0) throw new SluiceError('usage', 'There are no rows to pivot.')
  const groups = keys.length > 0 ? `\nGROUP BY ${keys.map((_, index) => index + 1).join(', ')}` : ''
  const select = `SELECT ${[...keys.map(({ sql }) => sql), ...picks].join(', ')}\nFROM ${cells.name}${groups}`
  return scope.numbered(
    await scope.derive([cells], select, { ...OTHER_ROWS, helper: 'table' }),
    inOrder(keys),
  )
}

/** Floats go by value, since 0.0 and -0.0 are one group with either text. */
function isSame({ sql, type }: FrameColumn, text: string): string {
  return `${type.kind === 'float' && !type.listDepth ? sql : textForm(sql, type)} = ${quoteText(text)}`
}

export async function recode(
  scope: Scope,
  frame: Frame,
  { columns }: StepSettings['recode'],
): Promise<Frame> {
  const codeTables = []
  for (const { name, sql } of columnsOf(frame, columns)) {
    const different = `SELECT DISTINCT ${sql} AS value FROM ${frame.name} WHERE ${sql} IS NOT NULL`
    const select = `SELECT row_number() OVER (ORDER BY value) AS code, value\nFROM (${different})\nORDER BY code`
    codeTables.push({ column: name, codes: await scope.lookup([frame], 'codes', select) })
  }
  const counts = codeTables.map(({ column, codes }) => `${column} has ${counted(codes.rowCount!, 'code')}.`)
  scope.notices.push(async () => [{ level: 'info', message: counts.join(' ') }])
  const recoded = await scope.withLookup(
    frame,
    codeTables.map(({ column, codes }) => [column, `${codes.name}.code`]),
    codeTables.map(({ column, codes }) => [
      codes,
      `${codes.name}.value = ${frame.name}.${quoteName(column)}`,
    ]),
  )
  return { ...recoded, codeTables: [...frame.codeTables, ...codeTables] }
}
