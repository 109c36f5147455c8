import { DuckDBTypeId as Id } from '@duckdb/node-api'
import { typeLabel } from '../../contract/columns.ts'
import type { StepSettings } from '../../contract/steps.ts'
import { quoteName, quoteText } from '../query/sql.ts'
import { storable } from '../query/storable.ts'
import { checkedExpression } from './expression.ts'
import {
  columnFault,
  columnOf,
  columnsOf,
  type Frame,
  freeNames,
  hiddenNames,
  named,
  OTHER_ROWS,
  selecting,
} from './frame.ts'
import { checkNames, type Scope } from './scope.ts'

export function choose(scope: Scope, frame: Frame, { columns }: StepSettings['choose']): Promise<Frame> {
  const untouched = new Map([...frame.untouched].filter(([name]) => columns.includes(name)))
  return scope.derive(
    [frame],
    selecting(
      frame,
      columnsOf(frame, columns).map(({ sql }) => sql),
    ),
    { untouched },
  )
}

export function drop(scope: Scope, frame: Frame, { columns }: StepSettings['drop']): Promise<Frame> {
  const dropped = columnsOf(frame, columns).map(({ sql }) => sql)
  const untouched = new Map([...frame.untouched].filter(([name]) => !columns.includes(name)))
  return scope.derive([frame], `SELECT * EXCLUDE (${dropped.join(', ')})\nFROM ${frame.name}`, { untouched })
}

export function rename(scope: Scope, frame: Frame, { names }: StepSettings['rename']): Promise<Frame> {
  const newNames = new Map(names.map(({ column, name }) => [column, name]))
  const nameOf = (column: string): string => newNames.get(column) ?? column
  const pairs = columnsOf(frame, [...newNames.keys()]).map(
    ({ sql, name }) => `${sql} AS ${quoteName(nameOf(name))}`,
  )
  checkNames(
    frame.columns.map(({ name }) => nameOf(name)),
    hiddenNames(frame),
  )
  const untouched = new Map([...frame.untouched].map(([name, source]) => [nameOf(name), source]))
  return scope.derive([frame], `SELECT * RENAME (${pairs.join(', ')})\nFROM ${frame.name}`, { untouched })
}

export async function compute(
  scope: Scope,
  frame: Frame,
  { name, expression }: StepSettings['compute'],
): Promise<Frame> {
  const { sql, type } = await checkedExpression(scope, frame, expression)
  // Counting works out every value, so that one that fails is laid at this step.
  const isOdd = type.typeId === Id.DOUBLE ? `NOT isfinite(${sql})` : `hash(${sql}) IS NULL`
  scope.tell(
    [frame],
    `${frame.name} WHERE ${isOdd}`,
    'row',
    (many) => `Infinite or NaN in ${many}, as from dividing by 0.`,
    'warning',
  )
  return scope.withColumns(frame, [[name, storable(sql, type)]])
}

export function flatten(scope: Scope, frame: Frame, { column }: StepSettings['flatten']): Promise<Frame> {
  const { sql, type, stored } = columnOf(frame, column)
  if (stored.typeId !== Id.STRUCT) {
    const advice = type.listDepth || stored.typeId === Id.MAP ? 'Unnest it first.' : undefined
    throw columnFault(column, `${column} has no fields to flatten.`, advice)
  }
  const names = freeNames(
    frame,
    stored.entryNames.map((field) => `${column}_${field}`),
  )
  const fields = stored.entryNames.map((field, index) => named(`${sql}[${quoteText(field)}]`, names[index]))
  const untouched = new Map(frame.untouched)
  untouched.delete(column)
  const values = frame.columns.flatMap((each) => (each.name === column ? fields : each.sql))
  return scope.derive([frame], selecting(frame, values), { untouched })
}

export function unnest(scope: Scope, frame: Frame, { column }: StepSettings['unnest']): Promise<Frame> {
  const { sql, type, stored } = columnOf(frame, column)
  if (!type.listDepth && stored.typeId !== Id.MAP && type.kind !== 'empty') {
    const advice = { nested: 'Flatten it instead.', text: 'Split it into a list first.' }[type.kind as string]
    throw columnFault(
      column,
      `${column} is of type ${typeLabel(type)}, where a list or a map is needed.`,
      advice,
    )
  }
  const list = stored.typeId === Id.MAP ? `map_entries(${sql})` : type.listDepth ? sql : `[${sql}]`
  const [item] = freeNames(frame, ['#item'])
  // Two unnests go in step, and the shorter gives missing values. So a row with no item stays.
  const place = named(`unnest(range(greatest(len(${list}), 1)))`, item)
  const select = `SELECT * REPLACE (unnest(${list}) AS ${sql}), ${place}\nFROM ${frame.name}`
  return scope.derive([frame], select, { ...OTHER_ROWS, ids: [...frame.ids, { name: item }] })
}
