import { rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Database } from './database.ts'
import { Memo } from './memo.ts'
import { readParquet } from './sql.ts'

const KEPT_BYTES = 2 ** 31
/** The work in hand may need this many at once, whatever their size. */
const ALWAYS_KEPT = 8

/** What a result on a cluster counts as. */
const REMOTE_BYTES = KEPT_BYTES / 32

export interface Stashed {
  path: string
  /** For a query's `FROM`. */
  from: string
  rowCount: number
}

/** Keeps the results of slow queries in a temporary folder or on their cluster, and drops the least recently used. */
export class Stash {
  readonly database: Database
  private readonly folder: string
  private readonly tables = new Memo(Infinity)
  /** Of the tables that are whole. */
  private readonly files = new Map<string, { path: string; bytes: number }>()

  constructor(database: Database, folder: string) {
    this.database = database
    this.folder = folder
  }

  newPath(): string {
    return join(this.folder, crypto.randomUUID())
  }

  /** The rows of a query, in its order. `query` is called only if nothing is kept under `key`. */
  table(key: string, query: () => Promise<string> | string, signal?: AbortSignal): Promise<Stashed> {
    // Deferred, so that the key is taken before `query` can ask for other tables.
    return this.tables.get(key, () => Promise.resolve().then(() => this.write(key, query, signal)), signal)
  }

  private async write(
    key: string,
    query: () => Promise<string> | string,
    signal?: AbortSignal,
  ): Promise<Stashed> {
    const path = this.newPath()
    try {
      const [{ database }, sql] = [this, await query()]
      const runner = database.isRemote(sql) && (await database.clusters!.runner())
      const rowCount = await (runner
        ? runner.keep(database, sql, path, signal)
        : database.copy(sql, path, signal))
      this.files.set(key, { path, bytes: runner ? REMOTE_BYTES : (await stat(path)).size })
      await this.makeRoom()
      return { path, from: readParquet(path), rowCount }
    } catch (error) {
      this.forget(key)
      await rm(path, { force: true })
      throw error
    }
  }

  private forget(key: string): void {
    this.tables.forget(key)
    this.files.delete(key)
  }

  private async makeRoom(): Promise<void> {
    let total = 0
    const dropped: string[] = []
    for (const [age, key] of this.tables.keys().reverse().entries()) {
      const file = this.files.get(key)
      total += file?.bytes ?? 0
      if (!file || total <= KEPT_BYTES || age < ALWAYS_KEPT) continue
      this.forget(key)
      dropped.push(file.path)
    }
    await Promise.all(
      dropped.flatMap((path) => [rm(path, { force: true }), this.database.clusters?.drop(path)]),
    )
  }
}
