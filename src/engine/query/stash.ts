import { rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { toFailure } from '../../contract/errors.ts'
import type { Database } from './database.ts'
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
  /** Least recently used first. */
  private readonly tables = new Map<string, { written: Promise<Stashed>; path: string; bytes?: number }>()

  constructor(database: Database, folder: string) {
    this.database = database
    this.folder = folder
  }

  newPath(): string {
    return join(this.folder, crypto.randomUUID())
  }

  /** The rows of a query, in its order. `query` is called only if nothing is kept under `key`. */
  async table(key: string, query: () => Promise<string> | string, signal?: AbortSignal): Promise<Stashed> {
    const known = this.tables.get(key)
    const path = known?.path ?? this.newPath()
    const entry = known ?? {
      path,
      written: Promise.resolve().then(() => this.write(key, path, query, signal)),
    }
    this.tables.delete(key)
    this.tables.set(key, entry)
    try {
      return await entry.written
    } catch (error) {
      // Whoever asked first has given up, but this caller has not.
      if (known && !signal?.aborted && toFailure(error).kind === 'cancelled')
        return this.table(key, query, signal)
      throw error
    }
  }

  private async write(
    key: string,
    path: string,
    query: () => Promise<string> | string,
    signal?: AbortSignal,
  ): Promise<Stashed> {
    try {
      const [{ database }, sql] = [this, await query()]
      const runner = database.isRemote(sql) && (await database.clusters!.runner())
      const rowCount = await (runner
        ? runner.keep(database, sql, path, signal)
        : database.copy(sql, path, signal))
      this.tables.get(key)!.bytes = runner ? REMOTE_BYTES : (await stat(path)).size
      await this.makeRoom()
      return { path, from: readParquet(path), rowCount }
    } catch (error) {
      this.tables.delete(key)
      await rm(path, { force: true })
      throw error
    }
  }

  private async makeRoom(): Promise<void> {
    let total = 0
    const dropped = [...this.tables]
      .reverse()
      .filter(
        ([, { bytes }], age) => bytes !== undefined && (total += bytes) > KEPT_BYTES && age >= ALWAYS_KEPT,
      )
    for (const [key] of dropped) this.tables.delete(key)
    await Promise.all(
      dropped.flatMap(([, { path }]) => [rm(path, { force: true }), this.database.clusters?.drop(path)]),
    )
  }
}
