import { availableParallelism } from 'node:os'
import { type DuckDBConnection, DuckDBInstance, type DuckDBValue } from '@duckdb/node-api'
import pLimit from 'p-limit'
import { SluiceError } from '../../contract/errors.ts'

/** Each query holds one of Node's I/O threads, of which we ask for 16. */
export const MAX_QUERIES = 6
const INTERRUPT_EVERY_MS = 20
/** DuckDB needs about this much for each thread. On two cores it keeps a job's whole process under 1 GB. */
export const JOB_MEGABYTES = 200 * Math.max(2, availableParallelism())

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

/** DuckDB, kept offline, within a memory limit, and free of the machine's time zone. */
export class Database {
  private readonly instance: DuckDBInstance
  private readonly limit = pLimit(MAX_QUERIES)

  private constructor(instance: DuckDBInstance) {
    this.instance = instance
  }

  /** Work that outgrows the memory spills into `spillFolder`, which is made when needed. */
  static async open(spillFolder: string, memoryMegabytes: number): Promise<Database> {
    const database = new Database(
      await DuckDBInstance.create(':memory:', {
        autoinstall_known_extensions: 'false',
        autoload_known_extensions: 'false',
        memory_limit: `${Math.round(memoryMegabytes)}MB`,
        temp_directory: spillFolder,
        // The operating system caches files already.
        enable_external_file_cache: 'false',
      }),
    )
    await database.rows(
      "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET GLOBAL parquet_metadata_cache = true",
    )
    return database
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
      const connection = await this.instance.connect()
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
    this.instance.closeSync()
  }
}
