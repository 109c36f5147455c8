import { DuckDBTypeId as Id } from '@duckdb/node-api'
import { SluiceError } from '../../contract/errors.ts'
import type { StepSettings } from '../../contract/steps.ts'
import { condition } from '../query/conditions.ts'
import { quoteName } from '../query/sql.ts'
import { checkedExpression } from './expression.ts'
import { columnOf, columnsOf, type Frame, freeNames, named, orderOf, OTHER_ROWS, sortKeyOf } from './frame.ts'
import type { Scope } from './scope.ts'

const where = (scope: Scope, frame: Frame, test: string): Promise<Frame> =>
  scope.derive([frame], `SELECT *\nFROM ${frame.name}\nWHERE ${test}`, OTHER_ROWS)

function checkCount(count: number, what: string): void {
  if (!Number.isSafeInteger(count) || count < 0)
    throw new SluiceError('usage', `${what} must be a whole number, 0 or more.`)
}

export async function filter(
  scope: Scope,
  frame: Frame,
  { conditions, expression, any, exclude }: StepSettings['filter'],
): Promise<Frame> {
  const tests = conditions.map((each) => `(${condition(columnOf(frame, each.column), each)})`)
  if (expression?.trim()) {
    const { sql, type } = await checkedExpression(scope, frame, expression)
    if (type.typeId !== Id.BOOLEAN)
      throw new SluiceError('usage', 'The expression must be true or false, such as a comparison.')
    tests.push(sql)
  }
  if (tests.length === 0) throw new SluiceError('usage', 'The filter has no condition.')
  const all = tests.join(any ? ' OR ' : ' AND ')
  return where(scope, frame, exclude ? `(${all}) IS NOT TRUE` : all)
}

/** Later steps may change or remove the columns, so the order goes by hidden copies. */
export function sort(scope: Scope, frame: Frame, { by }: StepSettings['sort']): Promise<Frame> {
  columnsOf(
    frame,
    by.map(({ column }) => column),
  )
  const names = freeNames(
    frame,
    by.map(() => '#sort'),
  )
  const copies = by.map(({ column }, index) => named(quoteName(column), names[index]))
  const sortKeys = [
    ...by.map(({ descending }, index) => ({ name: names[index], descending })),
    ...frame.sortKeys,
  ]
  return scope.derive([frame], `SELECT *, ${copies.join(', ')}\nFROM ${frame.name}`, { sortKeys })
}

export function distinct(scope: Scope, frame: Frame, { columns }: StepSettings['distinct']): Promise<Frame> {
  const keys = (columns.length > 0 ? columnsOf(frame, columns) : frame.columns).map(({ sql }) => sql)
  const isFirst = `row_number() OVER (PARTITION BY ${keys.join(', ')} ORDER BY ${orderOf(frame)}) = 1`
  return scope.derive([frame], `SELECT *\nFROM ${frame.name}\nQUALIFY ${isFirst}`, {
    ...OTHER_ROWS,
    isCostly: true,
  })
}

/** Each row draws a lot from its id and the seed, and the lowest win. So no row depends on how threads share the work. */
export async function sample(
  scope: Scope,
  frame: Frame,
  { size, unit, seed }: StepSettings['sample'],
): Promise<Frame> {
  checkCount(seed, 'The seed')
  if (unit === 'rows') checkCount(size, 'The number of rows')
  else if (!(size >= 0 && size <= 100)) throw new SluiceError('usage', 'The share must be from 0 to 100%.')
  const all = await scope.rowCount(frame)
  const rowCount = Math.min(all, unit === 'rows' ? size : Math.round((all * size) / 100))
  const lot = frame.ids.reduce(
    (drawn, { name }) => `hash(xor(${drawn}, ${quoteName(name)}::UBIGINT))`,
    `hash(${seed}::UBIGINT)`,
  )
  if (rowCount === 0 || rowCount === all)
    return { ...(await where(scope, frame, String(rowCount > 0))), rowCount }
  const [[last]] = await scope.ask(
    [frame],
    `SELECT ${lot} FROM ${frame.name} ORDER BY 1 LIMIT 1 OFFSET ${rowCount - 1}`,
  )
  return where(scope, frame, `${lot} <= ${last}::UBIGINT`)
}

export async function limit(scope: Scope, frame: Frame, { rows }: StepSettings['limit']): Promise<Frame> {
  checkCount(rows, 'The number of rows')
  if (frame.isDense && frame.sortKeys.length === 0) {
    const first = await where(scope, frame, `${orderOf(frame)} < ${rows}`)
    return { ...first, isDense: true, rowCount: Math.min(rows, frame.rowCount!) }
  }
  return scope.keep(
    await scope.derive(
      [frame],
      `SELECT *\nFROM ${frame.name}\nORDER BY ${orderOf(frame)}\nLIMIT ${rows}`,
      OTHER_ROWS,
    ),
  )
}

export function previous(
  scope: Scope,
  frame: Frame,
  { by, order, columns }: StepSettings['previous'],
): Promise<Frame> {
  columnsOf(
    frame,
    columns.map(({ column }) => column),
  )
  const keys = by.map((name) => columnOf(frame, name).sql)
  const sortKeys = [...order.map((name) => sortKeyOf(columnOf(frame, name).sql, false)), orderOf(frame)]
  const window = `${keys.length > 0 ? `PARTITION BY ${keys.join(', ')} ` : ''}ORDER BY ${sortKeys.join(', ')}`
  // Rows with no key, such as flights of an unknown plane, do not follow one another.
  const hasKey = keys.map((key) => `${key} IS NOT NULL`).join(' AND ')
  const values = columns.map(({ column, name }): [string, string] => {
    const before = `lag(${quoteName(column)}) OVER (${window})`
    return [name, hasKey ? `CASE WHEN ${hasKey} THEN ${before} END` : before]
  })
  return scope.withColumns(frame, values, undefined, { isCostly: true })
}
