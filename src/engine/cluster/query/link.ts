import { type Cluster, clusterSecrets } from '../../../contract/cluster.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { inNaturalOrder } from '../../../contract/text.ts'
import { Memo } from '../../query/memo.ts'
import { counted } from '../../text/words.ts'
import { SparkError } from '../session/faults.ts'
import { sparkFiles, sparkText } from '../session/quoting.ts'
import type { SparkRow } from '../session/rows.ts'
import { openSpark, type SparkSession } from '../session/session.ts'
import { type Storage, storageOf } from '../storage.ts'
import { type ClusterParts, locationOf } from '../table.ts'
import type { FindSecrets } from './clusters.ts'

/** What the dialect relies on, whatever the cluster's own defaults are. */
export const DIALECT_SETTINGS = Object.fromEntries(
  Object.entries({
    caseSensitive: false,
    'decimalOperations.allowPrecisionLoss': false,
    'parquet.datetimeRebaseModeInRead': 'CORRECTED',
    'parquet.datetimeRebaseModeInWrite': 'CORRECTED',
    'parquet.outputTimestampType': 'TIMESTAMP_MICROS',
    'parquet.inferTimestampNTZ.enabled': true,
    'parquet.binaryAsString': false,
    'parquet.compression.codec': 'zstd',
    'legacy.parquet.nanosAsLong': true,
    'timeType.enabled': true,
    'function.concatBinaryAsString': false,
    // It takes a few rounds for each step.
    'analyzer.maxIterations': 10_000,
    // Past this, the driver would hold the first rows of every task.
    'execution.topKSortFallbackThreshold': 100_000,
  }).map(([name, value]) => [`spark.sql.${name}`, String(value)]),
)

/** One cluster's session and storage. */
export class Link {
  private readonly cluster: Cluster
  private readonly secrets: FindSecrets
  private readonly verified = new Memo(Infinity)
  private readonly closing = new AbortController()
  private session?: Promise<SparkSession>

  constructor(cluster: Cluster, secrets: FindSecrets) {
    this.cluster = cluster
    this.secrets = secrets
  }

  /** After a lost connection, the next query makes a new one. */
  async run(sql: string, signal?: AbortSignal): Promise<SparkRow[]> {
    const known = this.session
    if (!(await known?.catch(() => {}))?.isOpen && this.session === known) this.session = this.open()
    return (await (await this.session!).run(sql, { signal }).catch(inOurWords)).rows
  }

  /** Spark reads whatever a folder holds, and would not miss a part. */
  verify({ folder, parts }: ClusterParts, signal?: AbortSignal): Promise<void> {
    const rows = parts.reduce((sum, part) => sum + part.rows, 0)
    const count = async (): Promise<void> => {
      const found =
        rows === 0
          ? 0
          : Number((await this.run(`SELECT count(*) FROM ${sparkFiles('parquet', folder)}`, signal))[0][0])
      if (found !== rows)
        throw new SluiceError(
          'changed',
          `${folder} should hold ${counted(rows, 'row')}, and holds ${found}.`,
          {
            advice: READ_AGAIN,
          },
        )
    }
    return this.verified.get(folder, count, signal)
  }

  /** Writes a query's rows to a new folder, in parts whose names rise with its order. A failure leaves no folder. */
  async write(query: string, folder: string, signal?: AbortSignal): Promise<ClusterParts> {
    try {
      await this.run(`INSERT OVERWRITE DIRECTORY ${sparkText(folder)} USING parquet ${query}`, signal)
      const counts = await this.run(
        `SELECT _metadata.file_name, count(*) FROM ${sparkFiles('parquet', folder)} GROUP BY 1`,
        signal,
      )
      const parts = counts.map(([name, rows]) => ({ name: String(name), rows: Number(rows) }))
      return {
        cluster: this.cluster,
        folder,
        parts: parts.sort((one, other) => inNaturalOrder(one.name, other.name)),
      }
    } catch (error) {
      await this.remove(folder)
      throw error
    }
  }

  /** What cannot be removed now goes with its dataset. */
  remove(folder: string): Promise<void> {
    return this.withStorage((storage) => storage.remove(locationOf(folder))).catch(() => {})
  }

  async withStorage<Result>(work: (storage: Storage) => Promise<Result>): Promise<Result> {
    const storage = storageOf(this.cluster, await this.secrets(clusterSecrets(this.cluster)))
    return work(storage).finally(() => storage[Symbol.dispose]())
  }

  async close(): Promise<void> {
    this.closing.abort()
    await (await this.session?.catch(() => {}))?.close()
  }

  private async open(): Promise<SparkSession> {
    const secrets = await this.secrets(clusterSecrets(this.cluster))
    return openSpark(this.cluster, secrets, { settings: DIALECT_SETTINGS, signal: this.closing.signal })
  }
}

const READ_AGAIN = 'Remove the dataset, and open its source again.'

/** A place in the SQL that Sluice wrote would be taken for one in the user's expression. */
function inOurWords(error: unknown): never {
  if (!(error instanceof SparkError)) throw error
  const { condition, message } = error
  if (condition === 'PATH_NOT_FOUND') throw new SluiceError('not-found', message, { advice: READ_AGAIN })
  // Its advice is about functions and settings that a step does not have.
  const words = message.replace(/ (Use `try_|If necessary set|Use 'try_).*/s, '')
  throw new SluiceError(
    'usage',
    condition === 'USER_RAISED_EXCEPTION' ? words.replace('Spark answered: ', '') : words,
  )
}
