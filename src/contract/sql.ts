import { clusterSecrets } from './cluster.ts'
import type { Dataset } from './dataset.ts'
import type { SecretNeed } from './feeds/feed.ts'
import { serverSecret } from './feeds/server.ts'
import type { Source } from './recipe.ts'
import { type TableRef, tablesIn } from './steps.ts'
import { doubleQuoted } from './text.ts'

export type Query = NonNullable<Source['query']>
export type NamedTable = Query['tables'][number]

/** Where a query runs. With neither, in the workspace. */
export type QueryPlace = Pick<Query, 'server' | 'cluster'>

/** A run in the window stops after this many rows, unless all are asked for. */
export const FIRST_ROWS = 50_000

export interface SavedQuery extends QueryPlace {
  id: string
  name: string
  sql: string
}

export interface PastQuery extends QueryPlace {
  id: string
  sql: string
  /** Milliseconds since 1970. */
  ranAt: number
  /** In words, such as `12 rows · 0.3 s`. */
  outcome: string
}

/** The name that SQL knows a dataset or an analysis by, whose `id` it has. */
export interface TableName {
  id: string
  name: string
}

export interface SqlResult {
  /** Serves views and profiles until the next run succeeds. It is in no list, and does not outlast the engine. */
  dataset: Dataset
  /** It stopped at `FIRST_ROWS`, so there may be more. */
  isPartial: boolean
  seconds: number
}

export interface SqlFunction {
  name: string
  /** Such as `round(x, precision)`. */
  call: string
  description: string
}

export interface SqlApi {
  /** `tables` are all that it may name. The result's source lists those that it does. On a `server`, it names that one's instead. Stops any earlier run. */
  runSql(sql: string, tables: NamedTable[], rows: 'first' | 'all', place?: QueryPlace): Promise<SqlResult>
  /** Of a partial result's query in the workspace. The next run stops it. */
  countSql(query: Query): Promise<number>
  cancelSql(): Promise<void>
  sqlFunctions(): Promise<SqlFunction[]>
}

/** The tables that a query names, and those that their steps read. */
export function inputsOf({ tables }: Query): TableRef[] {
  return tables.flatMap((table) => [table, ...tablesIn(table.steps)])
}

export const secretsOf = (query?: Query): SecretNeed[] =>
  query?.cluster
    ? clusterSecrets(query.cluster)
    : [(query?.server && serverSecret(query.server)) ?? []].flat()

/** The words that DuckDB takes for a name only in quotes. */
export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  `all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check
  collate collation column columns concurrently constraint create cross default deferrable desc describe distinct do
  else end except false fetch for foreign freeze from full generated glob group having ilike in initially inner
  intersect into is isnull join lambda lateral leading left like limit map natural not notnull null offset on only or
  order outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify references returning right
  select semi show similar some struct summarize symmetric table tablesample then to trailing true try_cast tuple
  union unique unpack unpivot using variadic verbose when where window with`.split(/\s+/),
)

const isBare = (name: string): boolean =>
  /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name) && !RESERVED_WORDS.has(name.toLowerCase())

/** A name as one would type it: in quotes only if it needs them. */
export const spelledName = (name: string): string => (isBare(name) ? name : doubleQuoted(name))

/** A name that needs no quotes: `flights_2008` for `Flights 2008.csv.gz`, and `t_2008` for `2008.csv`. */
export function tableNameFor(title: string): string {
  const name = title
    .replace(/(?<=.)(\.[a-z][a-z\d]{0,6}|\.7z){1,3}$/i, '')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join('_')
  return name && isBare(name) ? name : `t_${name ?? 1}`
}

/** A `Failure.position` as people count: from 1, and in whole characters. */
export function placeOf(text: string, position: number): { line: number; column: number } {
  const lines = text.slice(0, position).split('\n')
  return { line: lines.length, column: [...lines.at(-1)!].length + 1 }
}
