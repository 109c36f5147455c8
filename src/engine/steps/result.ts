import { Relation } from '../query/relation.ts'
import { columnAt, quoteName, ROW } from '../query/sql.ts'
import { type Frame, sortKeyOf, toRun } from './frame.ts'
import type { Scope } from './scope.ts'

/** Each is at least 1, also for a table with no rows. */
async function spansOf(scope: Scope, frame: Frame): Promise<number[]> {
  if (frame.ids.length === 1) return [1]
  return Promise.all(
    frame.ids.map(
      async ({ name, span }) =>
        span ||
        Number((await scope.ask([frame], `SELECT max(${quoteName(name)}) FROM ${frame.name}`))[0][0]) + 1,
    ),
  )
}

/** A frame as the grid and the charts query it. Its ids are the digits of one number, which stands for a row's position. */
export async function relationOf(scope: Scope, frame: Frame): Promise<Relation> {
  const spans = await spansOf(scope, frame)
  const weights = spans.map((_, place) => spans.slice(place + 1).reduce((product, span) => product * span, 1))
  if (!Number.isSafeInteger(weights[0] * spans[0])) return relationOf(scope, await scope.numbered(frame))
  const ids = frame.ids.map(({ name }) => quoteName(name))
  const widest = spans.indexOf(Math.max(...spans))
  const values = [
    ...frame.columns.map(({ sql }, index) => `${sql} AS ${columnAt(index)}`),
    ...frame.sortKeys.map(({ name }, index) => `${quoteName(name)} AS s${index}`),
    `${ids.length > 1 ? ids.map((id, place) => `${id}::BIGINT * ${weights[place]}`).join(' + ') : ids[0]} AS ${ROW}`,
    `${ids[widest]} AS widest`,
  ]
  return new Relation({
    key: frame.key,
    from: `(${toRun(frame.parts, `SELECT ${values.join(', ')} FROM ${frame.name}`)}) AS source`,
    columns: frame.columns,
    rowCount: frame.rowCount,
    isDense: frame.isDense && frame.sortKeys.length === 0,
    order: frame.sortKeys.map(({ descending }, index) => sortKeyOf(`s${index}`, descending)),
    // A test of the whole number would not reach the files, which then could skip nothing.
    near:
      ids.length === 1
        ? undefined
        : (positions) =>
            `widest IN (${[...new Set(positions.map((position) => Math.floor(position / weights[widest]) % spans[widest]))]})`,
  })
}
