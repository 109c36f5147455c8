import { isDeepStrictEqual } from 'node:util'
import { type DuckDBConnection, DuckDBInstance, type DuckDBValue } from '@duckdb/node-api'
import pLimit from 'p-limit'
import { SluiceError } from '../../contract/errors.ts'
import { usableCores } from '../threads/cores.ts'
import { quotePath, quoteText } from './sql.ts'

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
  if (/No space left|quota exceeded/.test(message))
    return new SluiceError('disk', 'The disk is full.', { advice: 'Free some disk space and try again.' })
  if (/Conversion Error/.test(message))
    return new SluiceError('usage', message.replace(/^.*Conversion Error: /, ''))
  if (/not implemented|only supported|unsupported/i.test(message))
    return new SluiceError('unsupported', message)
  return new SluiceError(/Out of Memory/.test(message) ? 'limit' : 'damaged', message)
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

/** DuckDB, kept offline, within a memory limit, and free of the machine's time zone. */
export class Database {
  private instance: Promise<DuckDBInstance>
  private reach?: Reach
  private rebuilds = 0
  private readonly spillFolder: string
  private readonly megabytes: number
  private readonly limit = pLimit(MAX_QUERIES)
  private readonly connecting = new Set<Promise<DuckDBConnection>>()
  private current?: DuckDBInstance

  private constructor(spillFolder: string, megabytes: number, reach?: Reach) {
    this.spillFolder = spillFolder
    this.megabytes = megabytes
    this.reach = reach
    this.instance = this.build(spillFolder)
  }

  /**
   * Work that outgrows the memory spills into `spillFolder`, which is made when needed. With a `reach` the database
   * is locked, as it must be for a user's SQL: it gets to nothing else, and its settings cannot be changed.
   */
  static async open(spillFolder: string, memoryMegabytes: number, reach?: Reach): Promise<Database> {
    const database = new Database(spillFolder, memoryMegabytes, reach)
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
      this.instance = this.instance.then(() => this.build(`${this.spillFolder}-${++this.rebuilds}`))
    }
    await this.instance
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
    await this.instance
    const connecting = this.current!.connect()
    this.connecting.add(connecting)
    return connecting.finally(() => this.connecting.delete(connecting))
  }

  rows(sql: string, signal?: AbortSignal): Promise<DuckDBValue[][]> {
    return this.use(async (connection) => (await connection.runAndReadAll(sql)).getRows(), signal)
  }

  /** Aborting the signal interrupts the work, which then fails as `cancelled`. */
  use<Result>(
    work: (connection: DuckDBConnection) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return this.limit(async () => {
      const connection = await this.connect()
      let timer: NodeJS.Timeout | undefined
      // An interrupt that comes before the query has started is lost, so it is repeated.
      const interrupt = (): void =>
        void (timer = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS))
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
    })
  }

  close(): void {
    this.current?.closeSync()
  }
}
