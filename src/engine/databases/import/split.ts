import { SluiceError } from '../../../contract/errors.ts'
import type { SourceColumn, Split } from '../../../contract/feeds/import.ts'
import { QUOTING } from '../quoting.ts'
import { secondsOf, type Selection, selectSql, subquery, timeLiteral } from '../selection.ts'
import type { Session } from '../session.ts'

/** None if there are no rows, or if a bound is infinite. */
async function boundsOf(
  session: Session,
  selection: Selection,
  { name, order }: SourceColumn,
  boundaryQuery?: string,
): Promise<number[]> {
  const column = QUOTING[session.kind].name(name)
  const rows = await session.rows(
    boundaryQuery
      ? selectSql(session.kind, ['*'], { from: subquery(boundaryQuery), limit: 2 })
      : selectSql(session.kind, [`min(${column})`, `max(${column})`], selection),
  )
  const bounds = rows
    .flat()
    .map((text) => (text === null ? NaN : order === 'time' ? secondsOf(text) : Number(text)))
  if (rows.length === 1 && bounds.length === 2 && bounds.every(Number.isFinite))
    return bounds.sort((a, b) => a - b)
  if (!boundaryQuery || rows.flat().includes(null)) return []
  throw new SluiceError('usage', `The boundary query must give one row of two ${order}s.`, {
    advice: `For example: SELECT min(${column}), max(${column}) FROM …`,
  })
}

/** A condition for each reader. Every row meets exactly one, whatever the bounds. None if the rows cannot be split. */
export async function splitConditions(
  session: Session,
  selection: Selection,
  column: SourceColumn,
  { readers, boundaryQuery }: Split,
): Promise<string[]> {
  const [least, most] = await boundsOf(session, selection, column, boundaryQuery?.trim())
  if (!(least < most)) return []
  const points = Array.from(
    { length: readers - 1 },
    (_, index) => least + (most / readers - least / readers) * (index + 1),
  )
  const literal = (point: number): string => {
    if (column.order === 'time') return timeLiteral(session.kind, column, Math.ceil(point))
    return String(column.type.kind === 'float' ? point : BigInt(Math.ceil(point)))
  }
  const cuts = [...new Set(points.map(literal))]
  const name = QUOTING[session.kind].name(column.name)
  // NaN is neither below a cut nor above it, and MySQL takes a zero date for both missing and low.
  const ranges = cuts.map((cut, index) =>
    index === 0
      ? `${name} < ${cut} OR ${name} IS NULL`
      : `${name} >= ${cuts[index - 1]} AND ${name} < ${cut}`,
  )
  return [...ranges, `NOT (${name} < ${cuts.at(-1)})`]
}
