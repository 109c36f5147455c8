import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { DuckDBValue } from '@duckdb/node-api'
import { Table, tableToIPC, Utf8, makeVector, vectorFromArray } from 'apache-arrow'
import { isNumeric, isTemporal } from '../../contract/columns.ts'
import type { RowsRequest, View } from '../../contract/view.ts'
import type { Database } from './database.ts'
import { Memo } from './memo.ts'
import type { Relation, SqlColumn } from './relation.ts'
import { between, columnAt, cut, quoteText, readParquet, ROW, textForm } from './sql.ts'
import { Stash } from './stash.ts'

/** This many rows of a sorted or filtered view come from a quick query, ahead of the full ordering. */
const TOP_ROWS = 2000
const KEPT_ORDERINGS = 4

/** The positions of a view's rows, in its order. */
interface Ordering {
  query: string
  path: string
  stop: AbortController
  top?: Promise<number[]>
  /** Writes all positions to `path`. */
  written?: Promise<unknown>
  isWritten?: boolean
}

/** Fetches windows of rows. A deep `OFFSET` is slow, so rows are always fetched by their positions. */
export class Pager {
  private readonly database: Database
  private readonly folder: string
  /** By query, least recently used first. */
  private readonly orderings = new Map<string, Ordering>()
  private readonly remoteTops = new Memo(KEPT_ORDERINGS)
  private readonly remoteOrderings: Stash

  constructor(database: Database, folder: string) {
    this.database = database
    this.folder = folder
    this.remoteOrderings = new Stash(database, folder)
  }

  async count(relation: Relation, view: View, signal?: AbortSignal): Promise<number> {
    const where = relation.where(view)
    const { rowCount } = relation.rows
    if (!where && rowCount !== undefined) return rowCount
    const [[count]] = await this.database.rows(
      `SELECT count(*) FROM ${relation.from} WHERE ${where ?? 'true'}`,
      signal,
    )
    return Number(count)
  }

  async rows(
    relation: Relation,
    { view, offset, limit, columns, maxLength }: RowsRequest,
    signal?: AbortSignal,
  ): Promise<Uint8Array> {
    const isPlain = relation.rows.isDense && view.sort.length === 0 && !relation.where(view)
    const positions = isPlain ? null : await this.positions(relation, view, offset, limit, signal)
    const near = (positions?.length && relation.rows.near?.(positions)) || 'true'
    const where = positions
      ? `${near} AND ${ROW} IN (${positions.join(',') || 'NULL'})`
      : between(offset, limit)
    const shown = columns.map((name) => relation.column(name))
    const fetched = await this.texts(shown, `${relation.from} WHERE ${where}`, maxLength, signal)
    const byPosition = new Map(fetched.map((row) => [row[0], row]))
    const rows = positions
      ? positions.map((position) => byPosition.get(position)!)
      : fetched.sort(([a], [b]) => Number(a) - Number(b))
    const fields = columns.map((_, index) => [
      `c${index}`,
      vectorFromArray(
        rows.map((row) => row[index + 1] as string | null),
        new Utf8(),
      ),
    ])
    const position = makeVector(Float64Array.from(rows, (row) => row[0] as number))
    return tableToIPC(new Table(Object.fromEntries([['position', position], ...fields])), 'stream')
  }

  async close(): Promise<void> {
    await Promise.all([...this.orderings.values()].map((ordering) => this.forget(ordering)))
  }

  /** Each row's position, and its values in their text form. */
  private texts(
    columns: SqlColumn[],
    rows: string,
    maxLength?: number,
    signal?: AbortSignal,
  ): Promise<DuckDBValue[][]> {
    const { database } = this
    const isShort = ({ type }: SqlColumn): boolean => isNumeric(type) || isTemporal(type)
    const text = (column: SqlColumn): string =>
      cut(textForm(column.sql, column.type), isShort(column) ? undefined : maxLength)
    const select = (values: string[], from: string): string => `SELECT ${values.join(', ')} FROM ${from}`
    if (!database.isRemote(rows))
      return database.rows(select([`${ROW}::DOUBLE`, ...columns.map(text)], rows), signal)
    // Long values are cut on the cluster. Numbers are spelled here, since Java may end a float in another digit.
    const sent = columns.map(
      (column, index) => `${isShort(column) ? column.sql : text(column)} AS ${columnAt(index)}`,
    )
    const spelled = columns.map((column, index) =>
      isShort(column) ? text({ ...column, sql: columnAt(index) }) : columnAt(index),
    )
    return database.connected(async (connection) => {
      await database.createTable(connection, 'page', select([ROW, ...sent], rows), signal)
      return (await connection.runAndReadAll(select([`${ROW}::DOUBLE`, ...spelled], 'page'))).getRows()
    }, signal)
  }

  private async positions(
    relation: Relation,
    view: View,
    offset: number,
    limit: number,
    signal?: AbortSignal,
  ): Promise<number[]> {
    const query = `SELECT ${ROW} AS position FROM ${relation.from} WHERE ${relation.where(view) ?? 'true'} ORDER BY ${relation.orderBy(view)}`
    const numbers = async (sql: string, stop?: AbortSignal): Promise<number[]> =>
      (await this.database.rows(sql, stop)).map(([position]) => Number(position))
    // A cluster is shared, so it sorts all rows only for a page that needs that, and only while someone waits for it.
    if (this.database.isRemote(query)) {
      const top = await this.remoteTops.get(
        query,
        () => numbers(`${query} LIMIT ${TOP_ROWS}`, signal),
        signal,
      )
      if (top.length < TOP_ROWS || offset + limit <= TOP_ROWS) return top.slice(offset, offset + limit)
      const { path } = await this.remoteOrderings.table(query, () => query, signal)
      return numbers(
        `SELECT c0 FROM ${readParquet(path, 1)} WHERE ${between(offset, limit)} ORDER BY ${ROW}`,
        signal,
      )
    }
    const ordering = this.ordering(query)
    try {
      const top = await (ordering.top ??= numbers(
        `${ordering.query} LIMIT ${TOP_ROWS}`,
        ordering.stop.signal,
      ))
      if (top.length < TOP_ROWS) return top.slice(offset, offset + limit)
      const written = this.write(ordering)
      if (offset + limit <= TOP_ROWS) return top.slice(offset, offset + limit)
      await written
    } catch (error) {
      await this.forget(ordering)
      throw error
    }
    return numbers(
      `SELECT position FROM ${readParquet(ordering.path)} WHERE ${between(offset, limit)}`,
      signal,
    )
  }

  private write(ordering: Ordering): Promise<unknown> {
    ordering.written ??= this.database
      .rows(`COPY (${ordering.query}) TO ${quoteText(ordering.path)} (FORMAT parquet)`, ordering.stop.signal)
      .then(() => (ordering.isWritten = true))
    // It starts before anyone waits for it.
    ordering.written.catch(() => {})
    return ordering.written
  }

  private ordering(query: string): Ordering {
    const ordering = this.orderings.get(query) ?? {
      query,
      path: join(this.folder, `${crypto.randomUUID()}.parquet`),
      stop: new AbortController(),
    }
    this.orderings.delete(query)
    // The user has moved on from the others, and an unfinished sort would slow this one.
    for (const other of this.orderings.values()) {
      if ((other.written && !other.isWritten) || this.orderings.size >= KEPT_ORDERINGS)
        void this.forget(other)
    }
    this.orderings.set(query, ordering)
    return ordering
  }

  private async forget(ordering: Ordering): Promise<void> {
    if (this.orderings.get(ordering.query) === ordering) this.orderings.delete(ordering.query)
    ordering.stop.abort()
    await Promise.allSettled([ordering.top, ordering.written])
    await rm(ordering.path, { force: true })
  }
}
