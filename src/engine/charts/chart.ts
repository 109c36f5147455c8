import { chartColumns, chartProblem } from '../../contract/chart-choice.ts'
import { CHANNELS, type ChartData, type ChartMark, type ChartSpec } from '../../contract/charts.ts'
import { isNumeric, isTemporal } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { RowSet } from '../query/row-set.ts'
import { withLeadingZero } from '../query/sql.ts'
import { counted } from '../text/words.ts'
import { countCells } from './cells.ts'
import { COMMONEST, type Figures } from './figures.ts'
import { byValue } from './order.ts'
import { type Role, rolesOf } from './roles.ts'
import { scaleSlots } from './scale-slots.ts'
import { type Ask, categorySlots, LEFT_OUT, type Slotting } from './slots.ts'

const MAX_MARKS = 200_000
const REASONS: Record<number, string> = {
  [LEFT_OUT.missing]: 'is missing',
  [LEFT_OUT.notFinite]: 'is NaN or infinite',
  [LEFT_OUT.notPositive]: 'is zero or less, which a log scale cannot show',
}

type Total = [
  facet: number,
  color: number,
  x: number,
  y: number,
  rows: number,
  used: number,
  ...figures: (string | null)[],
]

async function totalsOf(slotted: Map<Role, Slotting>, figures: Figures, ask: Ask): Promise<Total[]> {
  const own = [...slotted].map(([{ channel }, { sql }]) => [channel, sql])
  const slots = {
    ...Object.fromEntries(CHANNELS.map((channel) => [channel, '0'])),
    ...Object.fromEntries(own),
  }
  const kept = ['n', ...Object.keys({ ...figures.keys, ...figures.parts })]
  const keys = [...CHANNELS, ...(figures.alike ?? [])].join(', ')
  const { measured } = figures
  const values = [
    ...CHANNELS,
    'sum(n)::DOUBLE',
    `sum(${measured?.used ?? 'n'})::DOUBLE`,
    ...figures.totals.map(
      (sql) => `(${measured ? withLeadingZero(sql, measured.column.type) : sql})::VARCHAR`,
    ),
  ]
  const totals = await ask<Total>(`
    WITH placed AS (
      SELECT ${[...CHANNELS.map((channel) => `(${slots[channel]})::INTEGER AS ${channel}`), ...kept].join(', ')} FROM cells
    )
    SELECT ${values.join(', ')} FROM ${figures.from ?? 'placed'} GROUP BY ${keys} ORDER BY ${keys} LIMIT ${MAX_MARKS + 1}`)
  if (totals.length > MAX_MARKS)
    throw new SluiceError('limit', `The chart would have over ${counted(MAX_MARKS, 'mark')}.`, {
      advice: 'Choose fewer bins or a longer unit, or do without its colour or facets.',
    })
  return totals
}

/** Each row is in one mark, or is counted in one note. */
function sortOut(
  totals: Total[],
  roles: Role[],
  { names, measured, alike }: Figures,
): Omit<ChartData, 'figures'> {
  const marks: ChartMark[] = []
  const leftOut = new Map<string, number>()
  const leave = (why: string, rows: number): unknown =>
    rows > 0 && leftOut.set(why, (leftOut.get(why) ?? 0) + rows)
  for (const [facet, color, x, y, rows, used, ...texts] of totals) {
    const figures = texts.slice(0, names.length).map((text) => text?.replace(/\.0$/, '') ?? null)
    const mark: ChartMark = { facet, color, x, y, rows, figures }
    const unplaced = roles.find(({ channel }) => mark[channel] < 0)
    if (unplaced) {
      leave(`${unplaced.title} ${REASONS[mark[unplaced.channel]]}`, rows)
      continue
    }
    if (measured) {
      const { name, type } = measured.column
      leave(`${name} is ${type.kind === 'float' ? 'missing, NaN or infinite' : 'missing'}`, rows - used)
    }
    marks.push(alike ? { ...mark, point: [Number(texts.at(-2)), Number(texts.at(-1))] } : mark)
  }
  const reasons = [...leftOut].map(
    ([why, rows], index) => `${counted(rows, index === 0 ? 'row' : 'more row')} where ${why}`,
  )
  return {
    rows: totals.reduce((sum, total) => sum + total[4], 0),
    marks,
    notes: reasons.length > 0 ? [`Left out: ${reasons.join(', and ')}.`] : [],
  }
}

/** Sums up all the rows for a chart. */
export function chartOf(rows: RowSet, spec: ChartSpec): Promise<ChartData> {
  const problem = chartProblem(spec, chartColumns(spec).map(rows.column))
  if (problem) throw new SluiceError('usage', problem)
  const roles = rolesOf(spec, rows.column)

  const { database, signal } = rows
  // The temporary tables go with the connection.
  return database[database.isRemote(rows.from) ? 'connected' : 'use'](async (connection) => {
    const ask: Ask = async <Row>(sql: string) => {
      signal?.throwIfAborted()
      if (database.isRemote(sql)) return (await database.rows(sql, signal)) as Row[]
      return (await connection.runAndReadAll(sql)).getRowsJS() as Row[]
    }
    const { grains, figures } = await countCells(rows, spec, roles, ask, (name, select) =>
      database.createTable(connection, name, select, signal),
    )
    const slotted = new Map<Role, Slotting>()
    for (const [index, role] of roles.entries()) {
      const { type } = role.column
      const slotting =
        isNumeric(type) || isTemporal(type)
          ? // Each point needs its true place.
            scaleSlots(figures.alike ? { ...role, tail: 0 } : role, grains[index], ask)
          : categorySlots(role, ask, figures.leading ?? COMMONEST)
      slotted.set(role, await slotting)
    }
    const sorted = sortOut(await totalsOf(slotted, figures, ask), roles, figures)
    return byValue(spec, {
      ...sorted,
      ...Object.fromEntries([...slotted].map(([{ channel }, { dimension }]) => [channel, dimension])),
      figures: figures.names,
      notes: [...new Set([...sorted.notes, ...[...slotted.values()].flatMap(({ notes }) => notes)])],
    })
  }, signal)
}
