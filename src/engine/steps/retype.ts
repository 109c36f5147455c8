import { mkdir, rm } from 'node:fs/promises'
import type { Notice } from '../../contract/dataset.ts'
import { toFailure } from '../../contract/errors.ts'
import { READ_AS } from '../../contract/recipe.ts'
import type { StepSettings } from '../../contract/steps.ts'
import { isNested } from '../../contract/columns.ts'
import { parquetOf } from '../ingest/table.ts'
import { Meter } from '../jobs/meter.ts'
import { quoteName, quoteText, readParquet, textForm } from '../query/sql.ts'
import { counted } from '../text/words.ts'
import { columnFault, columnOf, type Frame, OTHER_ROWS, textOf, toRun } from './frame.ts'
import { misfitFault } from './misfits.ts'
import type { Scope } from './scope.ts'

/** Up to this many values on which DuckDB's cast is wrong are spelled out in the query. */
const MAX_EXCEPTIONS = 20

type Retype = StepSettings['type']

/** Has our own readers type each different text, as for an override. Gives the file of `text`, `n` and the value. */
async function readTexts(
  scope: Scope,
  frame: Frame,
  text: string,
  step: Retype,
): Promise<{ path: string; notices: Notice[] }> {
  const { stash, signal } = scope.tools
  const { column, to, misfits, decimalMark, dateOrder, dateFormat, timeZone } = step
  const [texts, folder] = [`${stash.newPath()}.parquet`, stash.newPath()]
  const counts = `SELECT ${text} AS text, count(*) AS n FROM ${frame.name} WHERE ${text} IS NOT NULL GROUP BY 1`
  const select = `SELECT text AS ${quoteName(`${column} as text`)}, n AS ${quoteName(`${column} count`)}, text AS ${quoteName(column)} FROM (${counts}) ORDER BY n DESC, text`
  try {
    await mkdir(folder)
    await stash.database.copy(toRun(frame.parts, select), texts, signal)
    const { ingest } = await import('../ingest/ingest.ts')
    const options = {
      columns: { [column]: { readAs: to, misfits, decimalMark, dateOrder, dateFormat, timeZone } },
    }
    const { table } = await ingest({
      sources: [{ path: texts }],
      options,
      folder,
      meter: new Meter(),
      countValues: false,
    })
    // Those about misfits count different values, and not rows.
    const notices = table.notices.filter(
      ({ level, message }) => level === 'warning' && !/missing/.test(message),
    )
    if (table.rows.kept > 0 && table.columns[2].type.kind === 'text')
      throw columnFault(
        column,
        notices[0]?.message ?? `${column} can be read in two ways.`,
        'Choose the decimal mark or the order of day and month.',
      )
    return {
      path: parquetOf({ ...table, folder }),
      notices: notices.map(({ level, message }) => ({ level, message })),
    }
  } catch (error) {
    await rm(folder, { recursive: true, force: true })
    const [found] = toFailure(error).misfits ?? []
    if (!found) throw error
    throw misfitFault(
      column,
      counted(found.count, 'different value'),
      READ_AS[to].toLowerCase(),
      found.examples.map(({ value }) => value),
    )
  } finally {
    await rm(texts, { force: true })
  }
}

const EMPTY_TYPES: Partial<Record<Retype['to'], string>> = {
  integer: 'BIGINT',
  boolean: 'BOOLEAN',
  date: 'DATE',
  timestamp: 'TIMESTAMP',
  'unix-seconds': 'TIMESTAMPTZ',
  'unix-milliseconds': 'TIMESTAMPTZ',
}

/** DuckDB's casts round, and know few spellings. One stands in the query only where it agrees with our readers. */
export async function retype(scope: Scope, frame: Frame, step: Retype): Promise<Frame> {
  const column = columnOf(frame, step.column)
  const { name, sql, type } = column
  const text = textOf(column)
  if (step.to === 'text') return scope.withColumns(frame, [[name, text]])
  if (isNested(type)) throw columnFault(name, `${name} holds nested values, which can only become text.`)
  if (!type.listDepth && type.kind === step.to && !step.timeZone) return frame
  const hasValues = (await scope.count([frame], `(FROM ${frame.name} WHERE ${sql} IS NOT NULL LIMIT 1)`)) > 0
  if (!hasValues) return scope.withColumns(frame, [[name, `NULL::${EMPTY_TYPES[step.to] ?? 'DOUBLE'}`]])

  const { path, notices } = await scope.remember([frame], JSON.stringify(step), () =>
    readTexts(scope, frame, text, step),
  )
  const read = await scope.derive(
    [frame],
    `SELECT c0 AS text, c1 AS n, c2 AS value\nFROM ${readParquet(path, 3)}`,
    { ...OTHER_ROWS, ids: [], sortKeys: [], helper: 'readings' },
  )
  scope.notices.push(async () => {
    const [[lost]] = await scope.ask([read], `SELECT sum(n) FROM ${read.name} WHERE value IS NULL`)
    return lost
      ? [...notices, { level: 'warning', message: `Made ${counted(Number(lost), 'value')} missing.` }]
      : notices
  })
  const target =
    read.columns[2].type.kind === 'empty'
      ? (EMPTY_TYPES[step.to] ?? 'DOUBLE')
      : String(read.columns[2].stored)
  const cast = (value: string): string => `TRY_CAST(${value} AS ${target})`
  // Spark's cast was not held against the readings, so there they are always looked up.
  const exceptions =
    !scope.isOnCluster(frame) &&
    (await scope.ask(
      [read],
      `SELECT text, value::VARCHAR FROM ${read.name} WHERE ${cast('text')} IS DISTINCT FROM value LIMIT ${MAX_EXCEPTIONS + 1}`,
    ))
  if (exceptions && exceptions.length <= MAX_EXCEPTIONS) {
    const cases = exceptions.map(
      ([from, to]) =>
        `WHEN ${quoteText(String(from))} THEN ${to === null ? 'NULL' : `${quoteText(String(to))}::${target}`}`,
    )
    return scope.withColumns(frame, [
      [name, cases.length > 0 ? `CASE ${text} ${cases.join(' ')} ELSE ${cast(text)} END` : cast(text)],
    ])
  }
  const on = textForm(`${frame.name}.${sql}`, type)
  return scope.withLookup(
    frame,
    [[name, `${read.name}.value::${target}`]],
    [[read, `${read.name}.text = ${on}`]],
  )
}
