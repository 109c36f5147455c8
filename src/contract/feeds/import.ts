import type { Field } from '../data-type.ts'
import { newServer, type Server, type TableName } from './server.ts'
import type { Sink } from './sink.ts'

export const DEFAULT_READERS = 4
export const MAX_READERS = 16
/** In the check column's units, or in seconds. Two hours also cover the hour that summer time's end repeats. */
export const DEFAULT_OVERLAP = { number: 10_000, time: 7200 }

/** A table, or else a query. */
export interface ImportSource {
  table?: TableName
  query?: string
  /** Of a table. All, unless they are given. */
  columns?: string[]
  /** A condition on a table's rows, in the server's SQL. */
  where?: string
}

export interface Split {
  column: string
  readers: number
  /** Gives the lowest and the highest value to split between. Rows outside them are read too. */
  boundaryQuery?: string
}

export interface Incremental {
  /** `append` adds new rows as a new part. `merge` also replaces the rows whose key is there already. */
  mode: 'append' | 'merge'
  /** Grows with each new row, or with each change. */
  checkColumn: string
  /** The table's primary key, unless it is given. Without any, `append` compares whole rows. */
  key?: string[]
  /** How far behind the last value each run starts. */
  overlap?: number
  /** Rows up to this value of the check column are never imported. */
  after?: string
}

export interface ImportSettings extends ImportSource {
  kind: 'import'
  server: Server
  /** Columns to keep as the server spells them. */
  asText?: string[]
  split?: Split
  /** Without it, each run replaces the last one's rows. */
  incremental?: Incremental
  sink: Extract<Sink, { to: 'dataset' | 'folder' }>
  /** The time, in milliseconds, of the last wish to start over. The first run after it replaces all that was imported. */
  startOver?: number
}

export const newImportSettings = (): ImportSettings => ({
  kind: 'import',
  server: newServer(),
  table: { name: '' },
  sink: { to: 'dataset' },
})

export interface SourceTable extends TableName {
  isView: boolean
  /** The server's estimate. */
  rows?: number
}

export interface SourceColumn extends Field {
  /** The server's name for its type. */
  declared: string
  /** Set if it can be a split column or a check column. */
  order?: 'number' | 'time'
}

export interface ImportApi {
  importTables(server: Server): Promise<SourceTable[]>
  /** All columns of the table or the query, and the primary key. No row is read. */
  importColumns(
    server: Server,
    source: Pick<ImportSource, 'table' | 'query'>,
  ): Promise<{ columns: SourceColumn[]; key: string[] }>
}
