import { statSync } from 'node:fs'
import type { DuckDBConnection, DuckDBType } from '@duckdb/node-api'
import { LIMITS } from '../../contract/limits.ts'
import { ROW_GROUP_STEP } from '../../contract/recipe.ts'
import type { NamedTable, Query } from '../../contract/sql.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { distinctNames } from '../columns/names.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { queryMegabytes } from '../profile/profiler.ts'
import { runWithProgress } from '../query/progress.ts'
import { columnAt, quoteName, quoteText } from '../query/sql.ts'
import { storable } from '../query/storable.ts'
import { asRead, type Resolve, Shaper } from '../steps/shaper.ts'
import { checkQuery } from './check.ts'
import { elsewhere, inTable, queryFault } from './faults.ts'

/** Each thread holds a whole row group, so rows of long text get smaller ones. */
const PACKED_GROUP_BYTES = 16 << 20
const MAX_GROUP_ROWS = 60 * ROW_GROUP_STEP

export interface ResultColumn {
  name: string
  /** Its SQL, in a type that Parquet keeps whole. */
  value: string
}

/** A user's query, checked, in a locked database of its own that reaches only the tables it names and one folder. */
export class BoundQuery implements Disposable {
  /** Those that it names. */
  tables: NamedTable[] = []
  columns: ResultColumn[] = []
  /** For a `FROM`. As a text it can close no bracket of ours, and DuckDB counts an error's place from its start. */
  from = ''
  private rowBytes = 0
  private readonly shaper: Shaper
  private readonly sql: string
  private readonly signal?: AbortSignal

  private constructor(shaper: Shaper, sql: string, signal?: AbortSignal) {
    this.shaper = shaper
    this.sql = sql
    this.signal = signal
  }

  /** `resolve` is asked only for the tables that the query needs. The caller clears `folder`. */
  static async open(
    { sql, tables }: Pick<Query, 'sql' | 'tables'>,
    resolve: Resolve,
    folder: string,
    signal?: AbortSignal,
  ): Promise<BoundQuery> {
    const query = new BoundQuery(await Shaper.open(folder, queryMegabytes(), resolve), sql, signal)
    try {
      const names = tables.map(({ name }) => name)
      const used = await checkQuery(query.shaper.database, sql, names)
      query.tables = tables.filter(({ name }) => used.has(name))
      await query.createViews(resolve)
      await query.use((connection) => query.findColumns(connection))
      return query
    } catch (error) {
      query.shaper.close()
      throw error
    }
  }

  /** An error is given its place in the user's text. */
  use<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    return this.shaper.database
      .use(async (connection) => {
        await connection.run('SET errors_as_json = true')
        return work(connection)
      }, this.signal)
      .catch((error) => Promise.reject(queryFault(error, this.sql)))
  }

  /** Of `columns`. */
  types(): Promise<DuckDBType[]> {
    return this.use(async (connection) =>
      (
        await connection.run(`SELECT ${this.columns.map(({ value }) => value)} FROM ${this.from} LIMIT 0`)
      ).columnTypes(),
    )
  }

  count(): Promise<number> {
    return this.use(async (connection) =>
      Number((await connection.runAndReadAll(`SELECT count(*) FROM ${this.from}`)).value(0, 0)),
    )
  }

  /**
   * Writes the result as Parquet, to a path in its folder. `copyToParquet` would let DuckDB forget the rows' order,
   * and a `LIMIT` would then pick any of them.
   */
  write(path: string, { limit, meter }: { limit?: number; meter?: Meter }): Promise<void> {
    const values = this.columns.map(({ name, value }) => `${value} AS ${quoteName(name)}`)
    const select = `SELECT ${values} FROM ${this.from}${limit === undefined ? '' : ` LIMIT ${limit}`}`
    const groupRows = Math.ceil(Math.min(MAX_GROUP_ROWS, PACKED_GROUP_BYTES / this.rowBytes))
    const options = `FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE ${groupRows}, USE_TMP_FILE false`
    return this.use(async (connection) => {
      await runWithProgress(connection, `COPY (${select}) TO ${quoteText(path)} (${options})`, (fraction) =>
        meter?.advance('Running the query', fraction, 0, 0),
      )
    })
  }

  [Symbol.dispose](): void {
    this.shaper.close()
  }

  private async createViews(resolve: Resolve): Promise<void> {
    const views = []
    for (const named of this.tables) {
      const table: StoredTable = asRead(await resolve(named))
      if (table.onCluster) throw elsewhere(named)
      this.rowBytes += statSync(parquetOf(table)).size / Math.max(ROW_GROUP_STEP, table.rows.kept)
      const select = await this.shaper
        .query(table, named.steps ?? [], this.signal)
        .catch((error) => Promise.reject(inTable(named, error)))
      views.push(`CREATE VIEW ${quoteName(named.name)} AS ${select}`)
    }
    // Only now, since each new table makes the database anew.
    for (const view of views) await this.shaper.database.rows(view, this.signal)
  }

  private async findColumns(connection: DuckDBConnection): Promise<void> {
    const prepared = await connection.prepare(this.sql)
    if (prepared.columnCount > LIMITS.columns) throw tooManyColumns()
    const places = [...Array(prepared.columnCount).keys()]
    const names = distinctNames(places.map((place) => prepared.columnName(place) || `column${place + 1}`))
    this.columns = places.map((place) => ({
      name: names[place],
      value: storable(`result.${columnAt(place)}`, prepared.columnType(place)),
    }))
    this.from = `query(${quoteText(this.sql)}) AS result(${places.map(columnAt)})`
  }
}
