import type { DataType } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { addressOf, type Server, type TableName } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import type { ColumnDefinition, Definer, Naming } from '../../inspect/dialects/dialect.ts'
import { jsonDigest } from '../../text/digest.ts'
import type { Hold } from './hold.ts'
import type { Load } from './load.ts'

/** The table in which a database remembers the batches that it has taken. */
export const BATCHES = '_sluice_batches'

export interface TargetColumn extends ColumnDefinition {
  /** The server has a value for it, if a row has none. */
  hasDefault?: boolean
}

/** One table of one database, which need not exist yet. Each way of loading does all of its work or none. */
export interface Target extends AsyncDisposable {
  /** Such as `PostgreSQL 15.3`. */
  title: string
  naming: Naming
  columnsFor: Definer
  /** Undefined for a type that Sluice cannot load exactly. `given` is the type of the values. */
  holdOf(type: string, given: DataType): Hold | undefined
  statement(columns: ColumnDefinition[], sortKey: string[]): string
  /** The columns that take values. Undefined if there is no such table. */
  describe(): Promise<TargetColumn[] | undefined>
  /** Fails if the load could not be done whole, or could not be taken back. Changes nothing. */
  check(action: Load['action']): Promise<void>
  /** Creates or replaces the table. `owner` is the same for a load's next try, and for no load beside it. */
  create(load: Load, owner: string): Promise<void>
  append(load: Load, owner: string): Promise<void>
  /** Where a load fills a table of its own first: drops the one that a killed load of this owner or batch left. */
  dropStaging?(owner: string): Promise<void>
  /** Unless it is there. */
  makeBatchTable(): Promise<unknown>
  /** Needs the table of batches. Makes the user's table first, if the load says so. Gives false if the batch was there already. */
  appendBatch(load: Load, key: string): Promise<boolean>
  hasBatch(key: string): Promise<boolean>
  count(): Promise<number>
}

/** A table of Sluice's own beside the user's. */
export const beside = ({ schema, name }: TableName, role: string, owner = ''): TableName => ({
  schema,
  name: `_sluice_${role}_${jsonDigest([name, owner])}`,
})

export const cannotLoad = (message: string, advice: string): SluiceError =>
  new SluiceError('unsupported', message, { advice })

export async function openTarget(server: Server, table: TableName, secrets: Secrets): Promise<Target> {
  switch (addressOf(server).kind) {
    case 'postgresql':
      return (await import('./postgresql.ts')).openPostgres(server, table, secrets)
    case 'mysql':
      return (await import('./mysql.ts')).openMysql(server, table, secrets)
    case 'sqlite':
      return (await import('./sqlite.ts')).openSqlite(server, table)
    case 'clickhouse':
      return (await import('./clickhouse.ts')).openClickHouse(server, table, secrets)
    case 'oracle':
      throw cannotLoad('Sluice only reads from Oracle.', 'Choose PostgreSQL, MySQL, SQLite or ClickHouse.')
  }
}
