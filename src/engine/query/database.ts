import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  type DuckDBConnection,
  DuckDBInstance,
  type DuckDBResult,
  type DuckDBType,
  type DuckDBValue,
  JSDuckDBValueConverter,
} from '@duckdb/node-api'
import pLimit from 'p-limit'
import { SluiceError } from '../../contract/errors.ts'
import { usableCores } from '../threads/cores.ts'
import type { Clusters } from '../cluster/query/clusters.ts'
import { rewritesSeen } from '../workspace/in-place.ts'
import { quoteName, quotePath, quoteText } from './sql.ts'

/** Each query holds one of Node's I/O threads, of which we ask for 16. */
export const MAX_QUERIES = 6
const INTERRUPT_EVERY_MS = 20
/** DuckDB needs about this much for each thread. On two cores it keeps a job's whole process under 1 GB. */
export const JOB_MEGABYTES = 200 * Math.max(2, usableCores())
/** Sluice's own statements set these, and none widens what a query can reach. */
const OPEN_SETTINGS = [
  'errors_as_json',
  'enable_progress_bar',
  'enable_progress_bar_print',
  'progress_bar_time',
  'preserve_insertion_order',
  'threads',
]

function explain(error: unknown, signal?: AbortSignal): unknown {
  if (signal?.aborted) return new SluiceError('cancelled', 'The query was cancelled.')
  if (error instanceof SluiceError || !(error instanceof Error)) return error
  const message = error.message.split('\n')[0]
  // DuckDB calls it a lack of memory when it has no room to spill.
  if (/No space left|quota exceeded|failed to offload/.test(message))
    return new SluiceError('disk', 'The disk is full.', { advice: 'Free some disk space and try again.' })
  if (/Conversion Error/.test(message))
    return new SluiceError('usage', message.replace(/^.*Conversion Error: /, ''))
  if (/not implemented|only supported|unsupported/i.test(message))
    return new SluiceError('unsupported', message)
  return new SluiceError(/Out of Memory/.test(message) ? 'limit' : 'damaged', message)
}

export interface Result {
  columns: { name: string; type: DuckDBType }[]
  rows: DuckDBValue[][]
}

/** With lists as arrays. */
export const plainRows = ({ columns, rows }: Result): unknown[][] =>
  rows.map((row) =>
    row.map((value, index) => JSDuckDBValueConverter(value, columns[index].type, JSDuckDBValueConverter)),
  )

const columnsOf = (result: Pick<DuckDBResult, 'columnNames' | 'columnType'>): Result['columns'] =>
  result.columnNames().map((name, index) => ({ name, type: result.columnType(index) }))

/** A query's columns, found without running it. */
export async function schemaOf(connection: DuckDBConnection, sql: string): Promise<Result['columns']> {
  return columnsOf(await connection.run(`FROM (${sql}\n) LIMIT 0`))
}

/** All that a locked database may touch, beside its spill folder. */
interface Reach {
  files?: string[]
  folders?: string[]
}

async function newInstance(spillFolder: string, megabytes: number, reach?: Reach): Promise<DuckDBInstance> {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    memory_limit: `${Math.round(megabytes)}MB`,
    threads: String(usableCores()),
    temp_directory: spillFolder,
    // The operating system caches files already.
    enable_external_file_cache: 'false',
  })
  const settings = [
    "TimeZone = 'UTC'",
    "Calendar = 'gregorian'",
    'parquet_metadata_cache = true',
    // It ends the whole database on a query for each group's first row of a Parquet file.
    "disabled_optimizers = 'top_n_window_elimination'",
  ]
  if (reach) {
    const { files = [], folders = [] } = reach
    settings.push(
      `allowed_paths = [${files.flatMap((file) => [quoteText(file), quotePath(file)])}]`,
      `allowed_directories = [${folders.flatMap((folder) => [quoteText(folder), quotePath(folder)])}]`,
      `allowed_configs = [${OPEN_SETTINGS.map(quoteText)}]`,
      'enable_external_access = false',
      'lock_configuration = true',
    )
  }
  const connection = await instance.connect()
  await connection
    .run(settings.map((setting) => `SET GLOBAL ${setting}`).join('; '))
    .finally(() => connection.closeSync())
  return instance
}

/**
 * DuckDB, kept offline, within a memory limit, and free of the machine's time zone. A query that names a table of its
 * `clusters` runs there.
 */
export class Database {
  readonly clusters?: Clusters
  /** For temporary files. */
  readonly folder: string
  private instance: Promise<DuckDBInstance>
  private reach?: Reach
  private rebuilds = 0
  private rewrites = rewritesSeen()
  private readonly spillFolder: string
  private readonly megabytes: number
  private readonly limit = pLimit(MAX_QUERIES)
  private readonly connecting = new Set<Promise<DuckDBConnection>>()
  private current?: DuckDBInstance

  private constructor(spillFolder: string, megabytes: number, reach?: Reach, clusters?: Clusters) {
    this.clusters = clusters
    this.folder = dirname(spillFolder)
    this.spillFolder = spillFolder
    this.megabytes = megabytes
    this.reach = reach
    this.instance = this.build(spillFolder)
  }

  /**
   * Work that outgrows the memory spills into `spillFolder`, which is made when needed. With a `reach` the database
   * is locked, as it must be for a user's SQL: it gets to nothing else, and its settings cannot be changed.
   */
  static async open(
    spillFolder: string,
    memoryMegabytes: number,
    reach?: Reach,
    clusters?: Clusters,
  ): Promise<Database> {
    const database = new Database(spillFolder, memoryMegabytes, reach, clusters)
    await database.instance
    return database
  }

  /** Widens a locked database's reach. That takes a new instance, while running queries finish in the old one. */
  async allow({ files = [], folders = [] }: Reach): Promise<void> {
    const widened = {
      files: [...new Set([...(this.reach!.files ?? []), ...files])],
      folders: [...new Set([...(this.reach!.folders ?? []), ...folders])],
    }
    if (!isDeepStrictEqual(widened, { files: [], folders: [], ...this.reach })) {
      this.reach = widened
      this.rebuild()
    }
    await this.instance
  }

  private rebuild(): void {
    this.rewrites = rewritesSeen()
    this.instance = this.instance.then(() => this.build(`${this.spillFolder}-${++this.rebuilds}`))
  }

  private async build(spillFolder: string): Promise<DuckDBInstance> {
    const built = await newInstance(spillFolder, this.megabytes, this.reach)
    const old = this.current
    this.current = built
    // It lives on until its last connection closes.
    if (old) void Promise.allSettled(this.connecting).then(() => old.closeSync())
    return built
  }

  private async connect(): Promise<DuckDBConnection> {
    // DuckDB keeps a file's footer for as long as its size and modification time stay.
    if (this.rewrites !== rewritesSeen()) this.rebuild()
    await this.instance
    const connecting = this.current!.connect()
    this.connecting.add(connecting)
    return connecting.finally(() => this.connecting.delete(connecting))
  }

  isRemote(sql: string): boolean {
    return this.clusters?.areReadBy(sql) ?? false
  }

  async rows(sql: string, signal?: AbortSignal): Promise<DuckDBValue[][]> {
    return (await this.result(sql, signal)).rows
  }

  async result(sql: string, signal?: AbortSignal): Promise<Result> {
    if (this.isRemote(sql)) return (await this.clusters!.runner()).result(this, sql, signal)
    return this.use(async (connection) => {
      const result = await connection.runAndReadAll(sql)
      return { columns: columnsOf(result), rows: result.getRows() }
    }, signal)
  }

  async columns(sql: string): Promise<Result['columns']> {
    if (this.isRemote(sql)) return (await this.clusters!.runner()).columns(this, sql)
    return this.use((connection) => schemaOf(connection, sql))
  }

  /** Makes a temporary table of a query's rows on this computer, wherever they are. Gives their number. */
  async createTable(
    connection: DuckDBConnection,
    name: string,
    sql: string,
    signal?: AbortSignal,
  ): Promise<number> {
    if (!this.isRemote(sql))
      return Number((await connection.runAndReadAll(`CREATE TEMP TABLE ${name} AS ${sql}`)).getRows()[0][0])
    const { columns, rows } = await (await this.clusters!.runner()).result(this, sql, signal, true)
    await connection.run(
      `CREATE TEMP TABLE ${name} (${columns.map((each) => `${quoteName(each.name)} ${each.type}`)})`,
    )
    const appender = await connection.createAppender(name)
    for (const row of rows) {
      for (const [index, value] of row.entries()) appender.appendValue(value, columns[index].type)
      appender.endRow()
    }
    appender.closeSync()
    return rows.length
  }

  /** Writes a query's rows as Parquet on this computer, wherever they are. Gives their number. */
  async copy(sql: string, path: string, signal?: AbortSignal): Promise<number> {
    const copying = (query: string): string =>
      `COPY (${query}) TO ${quoteText(path)} (FORMAT parquet, USE_TMP_FILE false)`
    if (!this.isRemote(sql)) return Number((await this.rows(copying(sql), signal))[0][0])
    return this.connected(async (connection) => {
      const rowCount = await this.createTable(connection, 'fetched', sql, signal)
      await connection.run(copying('FROM fetched'))
      return rowCount
    }, signal)
  }

  /** Aborting the signal interrupts the work, which then fails as `cancelled`. */
  use<Result>(
    work: (connection: DuckDBConnection) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return this.limit(() => this.connected(work, signal))
  }

  /** The same without taking a turn, for work that mostly waits for a cluster. */
  async connected<Result>(
    work: (connection: DuckDBConnection) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const connection = await this.connect()
    let timer: NodeJS.Timeout | undefined
    // An interrupt that comes before the query has started is lost, so it is repeated.
    const interrupt = (): void => void (timer = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS))
    signal?.addEventListener('abort', interrupt)
    try {
      signal?.throwIfAborted()
      return await work(connection)
    } catch (error) {
      throw explain(error, signal)
    } finally {
      signal?.removeEventListener('abort', interrupt)
      clearInterval(timer)
      connection.closeSync()
    }
  }

  close(): void {
    this.current?.closeSync()
  }
}

/** A job's own database, for as long as `work` takes. */
export async function withDatabase<Result>(
  folder: string,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const database = await Database.open(join(folder, 'spill'), JOB_MEGABYTES)
  return work(database).finally(() => database.close())
}
