import { accessSync, constants, existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type Sqlite from 'better-sqlite3'
import type { DataType } from '../../../contract/data-type.ts'
import { addressOf, type Server, type TableName } from '../../../contract/feeds/server.ts'
import { type ColumnDefinition, createTable, definitions, Remarks } from '../../inspect/dialects/dialect.ts'
import { NAMING, sqliteColumns, sqliteType } from '../../inspect/dialects/sqlite.ts'
import { QUOTING } from '../quoting.ts'
import { connectSqlite } from '../sqlite/connect.ts'
import type { Hold } from './hold.ts'
import { confirm, eachChunk, type Load, refusedRows } from './load.ts'
import { BATCHES, cannotLoad, type Target } from './target.ts'

const TITLE = 'SQLite'

/** By SQLite's rules for a column's affinity, in their order. */
function holdOf(type: string, given: DataType): Hold {
  if (/INT|BOOL/i.test(type)) return { kind: 'integer', bits: 64 }
  if (/CHAR|CLOB|TEXT/i.test(type)) return { kind: 'text' }
  if (/BLOB|^$|^ANY$/i.test(type))
    return given.kind === 'binary'
      ? { kind: 'binary' }
      : holdOf(sqliteType({ name: '', type: given }, new Remarks()), given)
  const isNumber = /REAL|FLOA|DOUB/i.test(type) || ['float', 'decimal'].includes(given.kind)
  if (isNumber) return { kind: 'float', bits: 64, lacks: 'NaN' }
  if (['integer', 'boolean'].includes(given.kind)) return { kind: 'integer', bits: 64 }
  return { kind: 'text', lacksNumbers: !['date', 'time', 'timestamp'].includes(given.kind) }
}

const { name: quoted } = QUOTING.sqlite

/** Every load is one transaction. The file is made only for a load. */
export function openSqlite(server: Server, table: TableName): Target {
  if (table.schema) throw cannotLoad('A SQLite database has no schemas.', 'Leave the schema empty.')
  const { path } = addressOf(server) as { path: string }
  const name = quoted(table.name)
  let opened: Sqlite.Database | undefined
  // Only a writer can take back what a killed one has left.
  const database = (): Sqlite.Database => (opened ??= connectSqlite(server, 'write'))
  const ask = <Row extends unknown[]>(sql: string, ...values: string[]): Row[] =>
    existsSync(path) ? (database().prepare(sql).raw().all(values) as Row[]) : []
  const kindOf = (of: string): string | undefined =>
    ask<[string]>(
      "SELECT type FROM sqlite_master WHERE name = ? COLLATE NOCASE AND type IN ('table', 'view')",
      of,
    )[0]?.[0]
  const count = (): number => Number(ask(`SELECT count(*) FROM ${name}`)[0][0])
  const statement = (columns: ColumnDefinition[]): string => createTable(name, definitions(columns, quoted))

  async function inTransaction<Result>(work: () => Promise<Result>): Promise<Result> {
    database().exec('BEGIN IMMEDIATE')
    try {
      const result = await work()
      database().exec('COMMIT')
      return result
    } catch (error) {
      if (database().inTransaction) database().exec('ROLLBACK')
      throw /^SQLITE_(CONSTRAINT|MISMATCH|TOOBIG)/.test(String((error as { code?: string }).code))
        ? refusedRows(TITLE, error)
        : error
    }
  }

  async function insert(load: Load): Promise<number> {
    const { columns } = load
    // OR ABORT overrules a table's own ON CONFLICT, which would drop rows.
    const adding = database().prepare(
      `INSERT OR ABORT INTO ${name} (${columns.map((each) => quoted(each.name))}) VALUES (${columns.map(() => '?')})`,
    )
    let added = 0
    await eachChunk(
      load,
      columns.map(({ value }) => value),
      (chunk) => {
        const vectors = columns.map((_, place) => chunk.getColumnVector(place))
        const values: unknown[] = []
        for (let row = 0, { rowCount } = chunk; row < rowCount; row++) {
          for (let place = 0; place < vectors.length; place++) {
            const value = vectors[place].getItem(row)
            values[place] =
              value !== null && typeof value === 'object' ? (value as { bytes: Uint8Array }).bytes : value
          }
          added += adding.run(...values).changes
        }
        return 0
      },
    )
    return added
  }

  return {
    title: TITLE,
    naming: NAMING,
    columnsFor: sqliteColumns,
    holdOf,
    statement,
    count: async () => count(),
    async describe() {
      if (!kindOf(table.name)) return undefined
      const columns = ask<[string, string, bigint, bigint]>(
        `SELECT name, type, "notnull" OR isRowId, dflt_value IS NOT NULL OR isRowId
          FROM (SELECT *, upper(type) = 'INTEGER' AND pk = 1 AND max(pk) OVER () = 1 AS isRowId FROM pragma_table_info(?)) ORDER BY cid`,
        table.name,
      )
      return columns.map(([name, type, required, filled]) => ({
        name,
        type,
        isRequired: required > 0,
        hasDefault: filled > 0,
      }))
    },
    async check(action) {
      accessSync(existsSync(path) ? path : dirname(path), constants.W_OK)
      if (kindOf(table.name) === 'view')
        throw cannotLoad(`${table.name} is not an ordinary table.`, 'Choose another name.')
      if (action !== 'replace') return
      // Dropping it would delete the rows that refer to it, if their keys cascade.
      const [user] = ask<[string]>(
        'SELECT name FROM sqlite_master, pragma_foreign_key_list(name) WHERE "table" = ? COLLATE NOCASE AND name <> "table" COLLATE NOCASE',
        table.name,
      )
      if (user)
        throw cannotLoad(
          `${table.name} cannot be replaced, since a foreign key of ${user[0]} depends on it.`,
          'Append to it, or choose another name.',
        )
    },
    create: (load) =>
      inTransaction(async () => {
        if (load.action === 'replace') database().exec(`DROP TABLE ${name}`)
        database().exec(statement(load.columns))
        await insert(load)
        await confirm(load, count())
      }),
    append: (load) => inTransaction(async () => confirm(load, await insert(load))),
    makeBatchTable: async () =>
      database().exec(`CREATE TABLE IF NOT EXISTS ${BATCHES} (batch TEXT PRIMARY KEY) WITHOUT ROWID`),
    hasBatch: async (key) =>
      Boolean(kindOf(BATCHES)) && ask(`SELECT 1 FROM ${BATCHES} WHERE batch = ?`, key).length > 0,
    appendBatch: (load, key) =>
      inTransaction(async () => {
        if (!database().prepare(`INSERT OR IGNORE INTO ${BATCHES} VALUES (?)`).run(key).changes) return false
        if (load.action === 'create') database().exec(statement(load.columns))
        await confirm(load, await insert(load))
        return true
      }),
    [Symbol.asyncDispose]: async () => void opened?.close(),
  }
}
