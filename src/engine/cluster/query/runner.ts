import { existsSync } from 'node:fs'
import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { DuckDBConnection } from '@duckdb/node-api'
import type { Cluster } from '../../../contract/cluster.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { type Result, schemaOf } from '../../query/database.ts'
import { Memo } from '../../query/memo.ts'
import { columnAt, quoteText, readParquet } from '../../query/sql.ts'
import { counted } from '../../text/words.ts'
import { flushFile, PARTIAL } from '../../workspace/durable.ts'
import { sparkName } from '../session/quoting.ts'
import { type ClusterParts, locationOf, sparkPathOf } from '../table.ts'
import { standIn } from './bind.ts'
import type { FindSecrets, Mount } from './clusters.ts'
import { familyOf } from './dialect/types.ts'
import { Link } from './link.ts'
import { decoded, encoded } from './results.ts'
import type { Scanned, SchemaColumn } from './scan.ts'
import type { Selection } from './selection.ts'
import { bind, check, checkWritable, outlining, queryOf, rowsOf } from './translate.ts'

/** Of groups or different values that this computer goes on with. */
const MAX_FETCHED_ROWS = 1_000_000
/** Spark's readers pass over a folder whose name starts so. */
const KEPT_FOLDER = '_kept'

/** The database that a query is for. It binds the query, and reaches no file that it would not reach anyway. */
export interface Local {
  connected<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result>
  /** For temporary files. */
  folder: string
}

interface Prepared {
  link: Link
  home: string
  rows: Selection
  columns: SchemaColumn[]
}

const counting = (folder: ClusterParts): number => folder.parts.reduce((sum, { rows }) => sum + rows, 0)

/** Runs DuckDB's queries on Spark. */
export class Runner {
  private readonly mounts: Map<string, Mount>
  private readonly secrets: FindSecrets
  private readonly links = new Map<string, Link>()
  private readonly sent = new Memo(Infinity)
  /** Folders on the clusters that go when this closes. */
  private readonly temporary = new Map<string, Link>()

  constructor(mounts: Map<string, Mount>, secrets: FindSecrets) {
    this.mounts = mounts
    this.secrets = secrets
  }

  columns(local: Local, sql: string): Promise<SchemaColumn[]> {
    return local.connected(async (connection) => {
      await standIn(connection, sql, outlining(this.mounts))
      return schemaOf(connection, sql)
    })
  }

  /** Fails for what Spark cannot run, and asks no cluster. */
  async check(local: Local, sql: string): Promise<void> {
    check(await local.connected((connection) => bind(connection, sql, this.mounts)), this.mounts)
  }

  /** With `mayBeMany`, too many rows are refused before they have all come. */
  async result(local: Local, sql: string, signal?: AbortSignal, mayBeMany = false): Promise<Result> {
    const { link, rows, columns } = await this.prepare(local, sql, signal)
    const limit = mayBeMany ? ` LIMIT ${MAX_FETCHED_ROWS + 1}` : ''
    const found = await link.run(queryOf(rows, columns, encoded) + limit, signal)
    if (mayBeMany && found.length > MAX_FETCHED_ROWS)
      throw new SluiceError(
        'limit',
        `This would bring back over ${counted(MAX_FETCHED_ROWS, 'different value')} from the cluster, which is the limit.`,
        { advice: 'Filter or group the rows first.' },
      )
    return {
      columns,
      rows: found.map((row) => row.map((text, index) => decoded(text as string | null, columns[index].type))),
    }
  }

  /** Spark's SQL for a query, under its own names. It needs a session with `DIALECT_SETTINGS`. */
  async sparkQuery(local: Local, sql: string, signal?: AbortSignal): Promise<string> {
    return outward(await this.prepare(local, sql, signal))
  }

  /** Writes a query's rows for others to read, and its columns to the local file `outline`. */
  async write(
    local: Local,
    sql: string,
    folder: string,
    outline: string,
    signal?: AbortSignal,
  ): Promise<ClusterParts> {
    const prepared = await this.prepare(local, sql, signal, outline)
    return prepared.link.write(outward(prepared), folder, signal)
  }

  /** Keeps a query's rows on its cluster until `drop` or `close`, and gives their number. Queries name them by `path`. */
  async keep(local: Local, sql: string, path: string, signal?: AbortSignal): Promise<number> {
    const mount = await this.written(local, sql, path, signal)
    this.temporary.set(mount.folder, this.linkTo(mount.cluster))
    this.mounts.set(path, mount)
    return counting(mount)
  }

  /** The same, for as long as the dataset lasts. A note beside `path` says where they are, once they are whole. */
  async keepForGood(
    local: Local,
    sql: () => Promise<string>,
    path: string,
    of: ClusterParts,
    signal?: AbortSignal,
  ): Promise<void> {
    if (this.mounts.has(path)) return
    const note = `${path}.json`
    if (!existsSync(note)) {
      const { folder, parts, outline } = await this.written(local, await sql(), path, signal)
      const partial = `${note}.${crypto.randomUUID()}${PARTIAL}`
      await writeFile(partial, JSON.stringify({ folder, parts }))
      await Promise.all([partial, outline].map((file) => flushFile(file)))
      await rename(partial, note)
    }
    const { folder, parts } = JSON.parse(await readFile(note, 'utf8')) as ClusterParts
    this.mounts.set(path, { ...of, folder, parts, home: of.folder, outline: `${path}.outline`, isOwn: true })
  }

  async drop(path: string): Promise<void> {
    const mount = this.mounts.get(path)
    if (!mount || !this.temporary.delete(mount.folder)) return
    this.mounts.delete(path)
    await Promise.all([this.linkTo(mount.cluster).remove(mount.folder), rm(mount.outline, { force: true })])
  }

  async close(): Promise<void> {
    await Promise.all([...this.links.values()].map((link) => link.close()))
    await Promise.all([...this.temporary].map(([folder, link]) => link.remove(folder)))
  }

  private linkTo(cluster: Cluster): Link {
    const key = JSON.stringify(cluster)
    if (!this.links.has(key)) this.links.set(key, new Link(cluster, this.secrets))
    return this.links.get(key)!
  }

  /** With an `outline`, the columns are those of that new file. */
  private async prepare(
    local: Local,
    sql: string,
    signal?: AbortSignal,
    outline?: string,
  ): Promise<Prepared> {
    const bound = await local.connected(async (connection) => {
      const each = await bind(connection, sql, this.mounts)
      if (outline)
        await connection.run(`COPY (FROM (${sql}\n) LIMIT 0) TO ${quoteText(outline)} (FORMAT parquet)`)
      return each
    })
    const files = check(bound, this.mounts)
    const mounted = [...bound.files.values()].flatMap(({ path }) => this.mounts.get(path) ?? [])
    const [{ cluster, home }] = mounted
    const link = this.linkTo(cluster)
    for (const mount of mounted) if (!this.temporary.has(mount.folder)) await link.verify(mount, signal)
    const places = new Map<string, Scanned>()
    for (const [path, schema] of files) places.set(path, await this.send(local, path, schema, mounted[0]))
    const columns = outline
      ? await local.connected((connection) => schemaOf(connection, `FROM ${readParquet(outline)}`))
      : bound.columns
    return { link, home, columns, rows: rowsOf(bound, (path) => this.mounts.get(path) ?? places.get(path)!) }
  }

  private async written(local: Local, sql: string, path: string, signal?: AbortSignal): Promise<Mount> {
    const outline = `${path}.outline`
    const { link, home, rows, columns } = await this.prepare(local, sql, signal, outline)
    const query = queryOf(rows, columns, (value, _, index) => `${value.sql} AS ${columnAt(index)}`)
    const within = await link.withStorage((storage) => storage.makeFolder(locationOf(home), KEPT_FOLDER))
    const parts = await link.write(query, `${sparkPathOf(within)}/${crypto.randomUUID()}`, signal)
    return { ...parts, home, outline, isOwn: true }
  }

  /** Copies a local table to the cluster's storage, once. */
  private async send(
    local: Local,
    path: string,
    schema: SchemaColumn[],
    { cluster, home }: Mount,
  ): Promise<Scanned> {
    const { size, mtimeMs } = await stat(path)
    return this.sent.get(JSON.stringify([path, size, mtimeMs, home]), async () => {
      const [link, name] = [this.linkTo(cluster), crypto.randomUUID()]
      const file = join(local.folder, name)
      const values = schema.map(({ type }, index) => {
        const column = columnAt(index)
        return familyOf(type) === 'time' ? `epoch_us(${column}) AS ${column}` : column
      })
      try {
        const copy = `COPY (SELECT ${values} FROM ${readParquet(path, schema.length)}) TO ${quoteText(file)} (FORMAT parquet)`
        const { rowsChanged } = await local.connected((connection) => connection.run(copy))
        return await link.withStorage(async (storage) => {
          const location = await storage.makeFolder(locationOf(home), KEPT_FOLDER, name)
          this.temporary.set(sparkPathOf(location), link)
          await storage.put(file, `${location}/sent.parquet`)
          return {
            cluster,
            folder: sparkPathOf(location),
            parts: [{ name: 'sent.parquet', rows: rowsChanged }],
            isOwn: true,
          }
        })
      } finally {
        await rm(file, { force: true })
      }
    })
  }
}

function outward({ rows, columns }: Prepared): string {
  columns.forEach(checkWritable)
  return queryOf(rows, columns, (value, { name }) => `${value.sql} AS ${sparkName(name)}`)
}
