import { type Cluster, sameCluster } from '../../contract/cluster.ts'
import type { Notice } from '../../contract/dataset.ts'
import { fromFailure, SluiceError } from '../../contract/errors.ts'
import type { SourceColumn } from '../../contract/feeds/import.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { NamedTable, Query } from '../../contract/sql.ts'
import { Clusters } from '../cluster/query/clusters.ts'
import { DIALECT_SETTINGS } from '../cluster/query/link.ts'
import { SparkError } from '../cluster/session/faults.ts'
import { sparkName } from '../cluster/session/quoting.ts'
import { openSpark, type SparkSession } from '../cluster/session/session.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { distinctNames } from '../columns/names.ts'
import { writeParquet } from '../databases/to-parquet.ts'
import { sourceColumn } from '../databases/types.ts'
import { queryMegabytes } from '../profile/profiler.ts'
import { asRead, Shaper } from '../steps/shaper.ts'
import { nestingNotices, selected, toRows, typeOf } from './cluster-result.ts'
import { elsewhere, inTable } from './faults.ts'
import type { QueryIngest } from './ingest-query.ts'
import { LAST_SEMICOLON, LEAD } from './server-query.ts'

type Run = Pick<QueryIngest, 'resolve' | 'secrets' | 'signal' | 'meter' | 'limit'> & { scratch: string }

/** Spark's grammar takes only a query after this, so nothing that changes data gets past it. */
const DESCRIBE = 'DESCRIBE QUERY\n'
const ONLY_LOOKS = /^(show|desc|describe|explain)\b/i
const IS_QUERY = /^(select|with|values|table|from)\b/i
/** The driver then holds one partition at a time, and not the whole result. */
const IN_PARTS = { 'spark.sql.thriftServer.incrementalCollect': 'true' }

/** A word that is no table's name there only costs a view that is not used. */
function mentions(sql: string, name: string): boolean {
  const words = sql.toLowerCase().match(/`(?:[^`]|``)*`|[\p{L}\p{M}\p{N}_]+/gu) ?? []
  return words.some((word) => [name, sparkName(name)].some((spelled) => spelled.toLowerCase() === word))
}

async function createViews(
  session: SparkSession,
  tables: NamedTable[],
  clusters: Clusters,
  { resolve, scratch, signal }: Run,
): Promise<void> {
  if (tables.length === 0) return
  const shaper = await Shaper.open(scratch, queryMegabytes(), resolve, clusters)
  try {
    for (const named of tables) {
      const select = await shaper
        .sparkQuery(asRead(await resolve(named)), named.steps ?? [], signal)
        .catch((error) => Promise.reject(inTable(named, error)))
      await session
        .run(`CREATE TEMPORARY VIEW ${sparkName(named.name)} AS ${select}`, { signal })
        .catch((error) => Promise.reject(inTable(named, error)))
    }
  } finally {
    shaper.close()
  }
}

interface Plan {
  /** Names and types, as Spark spells them. */
  described: string[][]
  statement(columns: SourceColumn[]): string
}

async function plan(session: SparkSession, sql: string, { signal, limit }: Run): Promise<Plan> {
  const { length } = LEAD.exec(sql)![0]
  if (ONLY_LOOKS.test(sql.slice(length))) {
    const { columns } = await session.run(sql, { signal })
    return { described: columns.map(({ name, type }) => [name, type]), statement: () => sql }
  }
  if (!IS_QUERY.test(sql.slice(length))) {
    throw new SluiceError('usage', 'Only a query, SHOW, DESCRIBE or EXPLAIN can be run on a cluster.', {
      advice: 'SQL changes nothing there.',
      position: length,
    })
  }
  const { rows } = await session.run(DESCRIBE + sql, { signal }).catch((error: unknown) => {
    if (error instanceof SparkError && error.failure.position !== undefined)
      error.failure.position = Math.max(0, error.failure.position - DESCRIBE.length)
    throw error
  })
  // By place, since the result's names may repeat.
  const places = rows.map((_, place) => `c${place}`)
  return {
    described: rows as string[][],
    statement: (columns) =>
      `SELECT ${columns.map((column, place) => selected(places[place], column))} ` +
      `FROM (\n${sql.replace(LAST_SEMICOLON, ' ')}\n) AS result(${places})${limit ? ` LIMIT ${limit}` : ''}`,
  }
}

/** Runs Spark's SQL as it was typed, with the tables that it names as views, and writes the result as Parquet. */
export async function writeFromCluster(
  { sql, tables: all, cluster }: Query & { cluster: Cluster },
  run: Run,
  path: string,
): Promise<{ tables: NamedTable[]; notices: Notice[] }> {
  const { secrets = {}, signal, meter, limit } = run
  const mentioned = all.filter(({ name }) => mentions(sql, name))
  const tables = mentioned.filter(({ source }) => sameCluster(source.cluster, cluster))
  const settings = { ...(tables.length > 0 && DIALECT_SETTINGS), ...(!limit && IN_PARTS) }
  await using session = await openSpark(cluster, secrets, { signal, settings })
  // A view may read what its steps keep on the cluster.
  await using kept = new AsyncDisposableStack()
  await createViews(
    session,
    tables,
    kept.adopt(new Clusters(async () => secrets), (each) => each.close()),
    run,
  )
  meter.advance('Running on the cluster', 0, 0, 0)
  const { described, statement } = await plan(session, sql, run).catch((error: unknown) => {
    const isUnknown = error instanceof SparkError && error.condition === 'TABLE_OR_VIEW_NOT_FOUND'
    const absent =
      isUnknown && mentioned.find(({ name }) => mentions(error.message.split(' cannot')[0], name))
    throw absent ? fromFailure({ ...elsewhere(absent).failure, position: error.failure.position }) : error
  })
  if (described.length > LIMITS.columns) throw tooManyColumns()
  const names = distinctNames(described.map(([name], place) => name || `column${place + 1}`))
  const columns = described.map(([, declared], place) =>
    sourceColumn(names[place], declared, typeOf(declared)),
  )
  const reader = {
    async *read(asked: SourceColumn[]) {
      for await (const { rows } of session.stream(statement(asked), { signal })) yield toRows(asked, rows)
    },
    close: session.close,
  }
  const { notices } = await writeParquet([{ session: reader, selection: { from: sql } }], columns, path, {
    meter,
  })
  return { tables, notices: [...nestingNotices(columns), ...notices] }
}
