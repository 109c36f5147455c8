import type { ChartSpec } from '../../contract/charts.ts'
import { chartColumns } from '../../contract/chart-choice.ts'
import { condition } from '../query/conditions.ts'
import type { RowSet } from '../query/row-set.ts'
import { ROW } from '../query/sql.ts'
import { type Figures, figuresOf, keptValue } from './figures.ts'
import { FIRST_ROWS, type Grain, grainOf, type Probe } from './grain.ts'
import { isNumeric, isTemporal } from '../../contract/columns.ts'
import type { Role } from './roles.ts'
import type { Ask } from './slots.ts'

/** A scatter of more rows than this shows their density. */
const MAX_POINTS = 5000

export interface Cells {
  grains: Grain[]
  figures: Figures
}

/**
 * Makes the temporary table `cells` in one pass over the rows. It has a column for each role's channel, the count of
 * rows `n`, and the figures' keys and parts. All else is worked out from it.
 */
export async function countCells(
  rows: RowSet,
  spec: ChartSpec,
  roles: Role[],
  ask: Ask,
  create: (table: string, select: string) => Promise<number>,
): Promise<Cells> {
  const within = roles.flatMap(({ column, axis: { range } }) =>
    range ? [condition(column, { column: column.name, op: 'between', ...range })] : [],
  )
  let from = within.length > 0 ? `${rows.from} WHERE ${within.join(' AND ')}` : rows.from
  let count = Infinity
  const columns = chartColumns(spec).map((name) => rows.column(name).sql)
  if (roles.some(({ column: { type } }) => isNumeric(type) || isTemporal(type))) {
    // Spark would take any rows, and the bins could differ from one run to the next.
    const order = rows.database.isRemote(from) ? ` ORDER BY ${ROW}` : ''
    const first = await create(
      'first_rows',
      `SELECT ${columns.join(', ')} FROM ${from}${order} LIMIT ${FIRST_ROWS}`,
    )
    if (first < FIRST_ROWS) [from, count] = ['first_rows', first]
  }
  const probe: Probe = async (figures, of) => {
    const doubles = figures.map((sql) => `(${sql})::DOUBLE`)
    return (
      await ask<(number | null)[]>(`SELECT ${doubles.join(', ')} FROM ${of === 'all' ? from : 'first_rows'}`)
    )[0]
  }
  const grains: Grain[] = []
  for (const role of roles) grains.push(await grainOf(role, probe, count < FIRST_ROWS))

  const figures = figuresOf(spec, rows.column, spec.kind === 'scatter' && count <= MAX_POINTS)
  const [keys, parts] = [
    Object.entries(figures.keys ?? {}),
    Object.entries({ n: 'count(*)', ...figures.parts }),
  ]
  const grouped = [...grains.map(({ key }) => key), ...keys.map(([, sql]) => sql)]
  const names = [
    ...roles.map(({ channel }) => channel),
    ...keys.map(([name]) => name),
    ...parts.map(([name]) => name),
  ]
  const kept = [
    ...roles.map(({ channel }, index) => `${grains[index].restore?.(channel) ?? channel} AS ${channel}`),
    ...keys.map(([name]) => `${keptValue(figures, name)} AS ${name}`),
    ...parts.map(([name]) => name),
  ]
  const shared = grains.flatMap((grain) => grain.shared ?? [])
  await create(
    'cells',
    `
    SELECT ${kept.join(', ')} FROM (
      SELECT ${[...grouped, ...parts.map(([, sql]) => sql)].join(', ')}
      FROM (SELECT ${[...columns, ...shared].join(', ')} FROM ${from})
      GROUP BY ${grouped.map((_, index) => index + 1).join(', ')}
    ) AS counted(${names.join(', ')})`,
  )
  return { grains, figures }
}
