import { statSync } from 'node:fs'
import type { DuckDBConnection } from '@duckdb/node-api'
import { SluiceError } from '../../../contract/errors.ts'
import { schemaOf } from '../../query/database.ts'
import { planOf, standIn } from './bind.ts'
import type { Mount } from './clusters.ts'
import { cast } from './dialect/casts.ts'
import { familyOf, leavesOf } from './dialect/types.ts'
import { Refusal, type Value } from './dialect/value.ts'
import { selectionOf } from './operators.ts'
import type { PlanOperator } from './plan.ts'
import { scan, type Scanned, type SchemaColumn } from './scan.ts'
import { orderBy, sealed, select, type Selection } from './selection.ts'

/** Of a table on this computer that a query on a cluster needs. */
const MAX_SENT_MEGABYTES = 256

export interface Bound {
  plan: PlanOperator
  /** Of its result. */
  columns: SchemaColumn[]
  /** By the names that the plan has for them. */
  files: Map<string, { path: string; schema: SchemaColumn[] }>
}

export const outlining =
  (mounts: Map<string, Mount>) =>
  (path: string): string =>
    mounts.get(path)?.outline ?? path

/** Leaves the connection with empty tables in place of the query's files. */
export async function bind(
  connection: DuckDBConnection,
  sql: string,
  mounts: Map<string, Mount>,
): Promise<Bound> {
  const files = await standIn(connection, sql, outlining(mounts))
  return { files, columns: await schemaOf(connection, sql), plan: await planOf(connection, sql) }
}

export function rowsOf(
  { plan, files }: Bound,
  place: (path: string, schema: SchemaColumn[]) => Scanned,
): Selection {
  return selectionOf(plan, (name, places, wanted) => {
    const { path, schema } = files.get(name)!
    const tests = wanted.filter((each) => each.place === schema.length).map(({ test }) => test)
    return scan(place(path, schema), schema, places, tests)
  })
}

/** Fails for whatever keeps the query from running on Spark. Gives the local files that it reads, with their columns. */
export function check(bound: Bound, mounts: Map<string, Mount>): Map<string, SchemaColumn[]> {
  const clusters = [...bound.files.values()].flatMap(({ path }) => mounts.get(path)?.cluster ?? [])
  if (new Set(clusters.map(({ url, storage }) => `${url} ${storage}`)).size > 1)
    throw new Refusal('unsupported', 'The tables are on different clusters, or in different storage.', {
      advice: 'Read them on one cluster.',
    })
  const local = new Map<string, SchemaColumn[]>()
  rowsOf(bound, (path, schema) => {
    if (!mounts.has(path)) local.set(path, schema)
    return { cluster: clusters[0], folder: '', parts: [{ name: '', rows: Infinity }] }
  })
  const megabytes = Math.max(...[...local.keys()].map((path) => statSync(path).size / 1e6))
  if (megabytes > MAX_SENT_MEGABYTES)
    throw new Refusal(
      'limit',
      `A table on this computer takes ${Math.ceil(megabytes)} MB, and at most ${MAX_SENT_MEGABYTES} MB are sent to a cluster.`,
      { advice: 'Read that table on the cluster too.' },
    )
  return local
}

/** The query for rows in their order. `spell` gives each column's part of it, from its value as the type of `columns`. */
export function queryOf(
  rows: Selection,
  columns: SchemaColumn[],
  spell: (value: Value, column: SchemaColumn, index: number) => string,
): string {
  const named = sealed(rows)
  const values = columns.map((column, index) => spell(cast(named.columns[index], column.type), column, index))
  // Spark would sort by a column of the result that has the same name.
  const order = named.order.map(({ key, direction }) => ({
    key: { ...key, sql: `result.${key.sql}` },
    direction,
  }))
  return select({ ...named, from: `${named.from} AS result` }, values, orderBy({ ...named, order }))
}

/** For what others will read, where a count would pass for a number. */
export function checkWritable({ name, type }: SchemaColumn): void {
  const kind = leavesOf(type)
    .map(familyOf)
    .find((family) => family === 'time' || family === 'nanos')
  if (kind)
    throw new SluiceError(
      'unsupported',
      `Spark has no type for ${name}, which holds ${kind === 'time' ? 'times of day' : 'nanoseconds'}.`,
      { advice: 'Add a step that changes it to text, or removes it.' },
    )
}
