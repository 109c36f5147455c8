import { isNumeric, isTemporal } from '../../contract/columns.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { type Database, plainRows } from '../query/database.ts'
import type { SqlColumn } from '../query/relation.ts'
import { cut, textForm } from '../query/sql.ts'
import { addCondensed } from './condensed.ts'
import { keyOf, toKey } from './keys.ts'
import { OrderedSummary } from './ordered.ts'
import { NO_STATISTICS, SHOWN_CHARACTERS, TOP_VALUES } from './summary.ts'

async function orderedProfile(
  database: Database,
  rows: string,
  column: SqlColumn,
  signal?: AbortSignal,
): Promise<ColumnProfile> {
  const { sql, type } = column
  const [isOrdered, isFinite] =
    type.kind === 'float' ? [`NOT isnan(${sql})`, `isfinite(${sql})`] : ['true', 'true']
  const bound = (aggregate: string): string => keyOf(`(${aggregate}(${sql}) FILTER (${isFinite}))`, column)
  const [[rowCount, count, min, max]] = await database.rows(
    `SELECT count(*), count(${sql}) FILTER (${isOrdered}), ${bound('min')}, ${bound('max')} FROM ${rows}`,
    signal,
  )
  const summary = new OrderedSummary(type, {
    count: Number(count),
    finite: min === null ? null : [toKey(min), toKey(max)],
  })
  const counts = `SELECT ${sql} AS value, count(*) AS n FROM ${rows} AND ${sql} IS NOT NULL GROUP BY 1`
  if (database.isRemote(rows)) {
    await addCondensed(summary, column, counts, (query) => database.rows(query, signal))
    return summary.finish(Number(rowCount))
  }
  await database.use(async (connection) => {
    for await (const chunk of await connection.stream(
      `SELECT ${keyOf('value', column)}, n::DOUBLE FROM (${counts}) ORDER BY value`,
    )) {
      const [keys, weights] = [chunk.getColumnVector(0), chunk.getColumnVector(1)]
      for (let row = 0; row < keys.itemCount; row++)
        summary.add(toKey(keys.getItem(row)), weights.getItem(row) as number)
    }
    // An interrupted stream may just end.
    signal?.throwIfAborted()
  }, signal)
  return summary.finish(Number(rowCount))
}

/** A long text is counted by its start, its length and its hash, so that whole articles need not be held in memory. */
async function textProfile(
  database: Database,
  rows: string,
  { sql, type }: SqlColumn,
  signal?: AbortSignal,
): Promise<ColumnProfile> {
  const [[rowCount, present, distinct, min, max, longest, values, counts, lengths]] = plainRows(
    await database.result(
      `
      WITH counts AS MATERIALIZED (
        SELECT ${cut('text', SHOWN_CHARACTERS)} AS value, length(text) AS characters, hash(text) AS whole, count(*) AS n
        FROM (SELECT ${textForm(sql, type)} AS text FROM ${rows}) GROUP BY ALL
      ), top AS (SELECT * FROM counts WHERE value IS NOT NULL ORDER BY n DESC, value LIMIT ${TOP_VALUES})
      SELECT * FROM
        (SELECT sum(n), sum(n) FILTER (value IS NOT NULL), count(value), min(value), max(value), max(characters) FROM counts),
        (SELECT list(value ORDER BY n DESC, value, whole), list(n ORDER BY n DESC, value, whole), list(characters ORDER BY n DESC, value, whole) FROM top)`,
      signal,
    ),
  ) as [
    [
      bigint | null,
      bigint | null,
      bigint,
      string | null,
      string | null,
      bigint | null,
      string[] | null,
      bigint[],
      bigint[],
    ],
  ]
  const top = (values ?? []).map((value, index) => ({
    value,
    count: Number(counts[index]),
    ...(lengths[index] > SHOWN_CHARACTERS && { cut: true }),
  }))
  const isText = type.kind === 'text' && !type.listDepth && longest !== null
  return {
    ...NO_STATISTICS,
    nulls: Number(rowCount) - Number(present),
    distinct: Number(distinct),
    min,
    max,
    longest: isText ? Number(longest) : null,
    top,
  }
}

/** Profiles a column of the rows of `from` for which `where` holds. */
export function profileByQuery(
  database: Database,
  from: string,
  where: string | null,
  column: SqlColumn,
  signal?: AbortSignal,
): Promise<ColumnProfile> {
  const profile = isNumeric(column.type) || isTemporal(column.type) ? orderedProfile : textProfile
  return profile(database, `${from} WHERE ${where ?? 'true'}`, column, signal)
}
