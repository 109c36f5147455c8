import type { SecretNeed } from '../../../contract/feeds/feed.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { queriedParquetOf, type StoredTable } from '../../ingest/table.ts'
import { parquetsIn } from '../../query/sql.ts'
import { outlineOf } from '../table.ts'
import type { Runner } from './runner.ts'
import type { Scanned } from './scan.ts'

/** Rows on a cluster, which queries name by the path of a file that is not there. */
export interface Mount extends Scanned {
  /** A local Parquet file with their columns and no rows. */
  outline: string
  /** The folder of the dataset that they are, or come from. What is kept goes below it, and so goes with it. */
  home: string
}

export type FindSecrets = (needs: SecretNeed[]) => Promise<Secrets>

/** The tables on clusters that one engine queries. It loads and connects nothing until a query names one. */
export class Clusters {
  private readonly mounts = new Map<string, Mount>()
  private readonly secrets: FindSecrets
  private started?: Promise<Runner>

  constructor(secrets: FindSecrets) {
    this.secrets = secrets
  }

  /** Any table may be given. */
  mount<Table extends StoredTable>(table: Table): Table {
    const [{ onCluster }, path] = [table, queriedParquetOf(table)]
    if (onCluster && !this.mounts.has(path))
      this.mounts.set(path, { ...onCluster, outline: outlineOf(table), home: onCluster.folder })
    return table
  }

  areReadBy(sql: string): boolean {
    return this.mounts.size > 0 && parquetsIn(sql).some(({ path }) => this.mounts.has(path))
  }

  /** A local file with the columns of the one that a query names. */
  schemaFileOf(path: string): string {
    return this.mounts.get(path)?.outline ?? path
  }

  runner(): Promise<Runner> {
    return (this.started ??= import('./runner.ts').then(
      ({ Runner }) => new Runner(this.mounts, this.secrets),
    ))
  }

  /** Clears a temporary result, if it is on a cluster. */
  async drop(path: string): Promise<void> {
    await (await this.started)?.drop(path)
  }

  /** Clears the temporary results from the clusters' storage. */
  async close(): Promise<void> {
    await (await this.started)?.close()
  }
}
