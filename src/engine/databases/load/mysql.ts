import { Readable } from 'node:stream'
import type { ResultSetHeader } from 'mysql2/promise'
import { type Server, type TableName, tableLabel } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { type ColumnDefinition, createTable, definitions } from '../../inspect/dialects/dialect.ts'
import { mysqlColumns, NAMING } from '../../inspect/dialects/mysql.ts'
import { connectMysql } from '../mysql/connect.ts'
import { QUOTING, quoteTable } from '../quoting.ts'
import { type Hold, typeParts, years } from './hold.ts'
import { confirm, type Load, refusedRows } from './load.ts'
import { type Spelling, tabSeparated } from './tab-separated.ts'
import { BATCHES, beside, cannotLoad, type Target } from './target.ts'

const BITS: Record<string, number> = { tiny: 8, small: 16, medium: 24, '': 32, big: 64 }
const BYTES: Record<string, number | undefined> = { tiny: 2 ** 8 - 1, '': 2 ** 16 - 1, medium: 2 ** 24 - 1 }
/** Its default would take `a` and `A` for the same. */
const OPTIONS = ' ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin'
/** A zero in a counting column stays a zero, a backslash escapes, and every warning is heard of. */
const SESSION =
  "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', sql_notes = 1"

function holdOf(type: string): Hold | undefined {
  const { name: words, sizes } = typeParts(type)
  const [[name], [size, scale]] = [words.split(' '), sizes]
  const [, prefix, stem] = /^(tiny|small|medium|big|long|var|)(.*)/.exec(name)!
  switch (stem) {
    case 'boolean':
      return { kind: 'integer', bits: 8 }
    case 'int':
      return { kind: 'integer', bits: BITS[prefix], unsigned: words.includes('unsigned') }
    case 'decimal':
      return { kind: 'decimal', precision: size, scale }
    case 'float':
    case 'double':
      // With a scale, they round.
      return scale === undefined
        ? { kind: 'float', bits: stem === 'float' ? 32 : 64, lacks: 'NaN or infinity' }
        : undefined
    case 'date':
      return { kind: 'date', days: years(1, 9999) }
    case 'datetime':
      return { kind: 'timestamp', digits: size ?? 0, days: years(1, 9999) }
    case 'timestamp':
      return { kind: 'timestamp', digits: size ?? 0, days: ['1970-01-02', '2038-01-18'], isInstant: true }
    case 'time':
      return { kind: 'time', digits: size ?? 0 }
    case 'char':
      return { kind: 'text', maxCharacters: size, isPadded: !prefix }
    case 'text':
    case 'uuid':
    case 'inet6':
      return { kind: 'text', maxBytes: BYTES[prefix] }
    case 'json':
      return { kind: 'text', isJson: true }
    case 'enum':
      return {
        kind: 'text',
        choices: [...type.matchAll(/'((?:[^']|'')*)'/g)].map(([, choice]) => choice.replaceAll("''", "'")),
      }
    case 'binary':
      return { kind: 'binary', maxBytes: size, isPadded: !prefix }
    case 'blob':
      return { kind: 'binary', maxBytes: BYTES[prefix] }
    default:
      return undefined
  }
}

/** The shortest spelling of the greatest float is greater than it, and so out of range. */
const spell: Spelling = (value, { kind }) =>
  kind === 'binary' ? `hex(${value})` : `(${value})${kind === 'float' ? '::DOUBLE' : ''}::VARCHAR`

const { name: quoted, text: quotedText } = QUOTING.mysql
const nameOf = (table: TableName): string => quoteTable('mysql', table)
const creation = (of: string, columns: ColumnDefinition[]): string =>
  createTable(of, definitions(columns, quoted), OPTIONS)

/** Rows are added in a transaction. Making a table is part of none, so a new one is filled under another name. */
export async function openMysql(server: Server, table: TableName, secrets: Secrets): Promise<Target> {
  await using opening = new AsyncDisposableStack()
  const connection = opening.adopt(await connectMysql(server, secrets, true), (own) => own.destroy())
  const ask = async (sql: string): Promise<string[][]> =>
    (await connection.query({ sql, rowsAsArray: true }))[0] as never
  await ask(SESSION)
  const [[version, takesData]] = await ask('SELECT version(), @@local_infile')
  const title = `${version.includes('MariaDB') ? 'MariaDB' : 'MySQL'} ${/[\d.]+/.exec(version)}`
  const [name, batches] = [table, { ...table, name: BATCHES }].map(nameOf)
  const schema = table.schema ? quotedText(table.schema) : 'database()'
  const isThis = `table_schema = ${schema} AND table_name = ${quotedText(table.name)}`
  const count = async (of = name): Promise<number> => Number((await ask(`SELECT count(*) FROM ${of}`))[0][0])
  const unlessAbsent = <Result>(asking: Promise<Result>): Promise<Result | undefined> =>
    asking.catch((error) => (error.code === 'ER_NO_SUCH_TABLE' ? undefined : Promise.reject(error)))

  async function loadData(load: Load, into: string): Promise<number> {
    const names = load.columns.map(({ name, hold }, place) =>
      hold.kind === 'binary' ? `@hex${place}` : quoted(name),
    )
    const decoded = load.columns.flatMap(({ name, hold }, place) =>
      hold.kind === 'binary' ? `${quoted(name)} = unhex(@hex${place})` : [],
    )
    const [{ affectedRows, warningStatus }] = await connection.query<ResultSetHeader>({
      sql: `LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${into} CHARACTER SET utf8mb4 (${names}) ${decoded.length > 0 ? `SET ${decoded}` : ''}`,
      infileStreamFactory: () => Readable.from(tabSeparated(load, spell), { objectMode: false }),
    })
    // In any mode, LOAD DATA LOCAL cuts values and skips rows with no more than a warning.
    if (warningStatus > 0) throw refusedRows(title, (await ask('SHOW WARNINGS LIMIT 1'))[0][2])
    return affectedRows
  }

  async function inTransaction<Result>(work: () => Promise<Result>): Promise<Result> {
    await ask('BEGIN')
    try {
      const result = await work()
      await ask('COMMIT')
      return result
    } catch (error) {
      await ask('ROLLBACK').catch(() => {})
      throw error
    }
  }

  const kept = opening.move()
  return {
    title,
    naming: NAMING,
    columnsFor: mysqlColumns,
    holdOf,
    statement: (columns) => creation(name, columns),
    count,
    async describe() {
      const columns = await unlessAbsent(ask(`SHOW COLUMNS FROM ${name}`))
      return columns
        ?.filter(([, , , , , extra]) => !/(VIRTUAL|STORED) GENERATED/.test(extra))
        .map(([name, type, nullable, , given, extra]) => ({
          name,
          type: String(type),
          isRequired: nullable === 'NO',
          hasDefault: given !== null || extra.includes('auto_increment'),
        }))
    },
    async check(action) {
      if (!Number(takesData))
        throw cannotLoad(
          `${title} has bulk loading turned off.`,
          'Have its administrator run SET GLOBAL local_infile = 1.',
        )
      if (action === 'create') return
      const [[engine, takesBack]] = await ask(
        `SELECT engine, transactions FROM information_schema.tables LEFT JOIN information_schema.engines USING (engine) WHERE ${isThis}`,
      )
      if (!engine) throw cannotLoad(`${tableLabel(table)} is not an ordinary table.`, 'Choose another name.')
      if (action === 'append' && takesBack !== 'YES')
        throw cannotLoad(
          `${tableLabel(table)} is kept by ${engine}, which cannot take a failed load back.`,
          'Change its engine to InnoDB, or replace it.',
        )
      if (action === 'append') return
      const [user] = await ask(
        `SELECT table_name FROM information_schema.key_column_usage WHERE ${isThis.replace(/\btable_/g, 'referenced_$&')} AND NOT (${isThis})`,
      )
      if (user)
        throw cannotLoad(
          `${tableLabel(table)} cannot be replaced, since a foreign key of ${user[0]} depends on it.`,
          'Append to it, or choose another name.',
        )
    },
    async dropStaging(owner) {
      // A load holds the lock of its table's name, so whatever feed left one that is free, it has no more use for it.
      const left = await ask(
        `SELECT table_name FROM information_schema.tables WHERE table_schema = ${schema}
          AND table_name REGEXP '^_sluice_new_[0-9a-f]{32}$'
          AND (table_name = ${quotedText(beside(table, 'new', owner).name)} OR is_free_lock(table_name))`,
      )
      for (const [name] of left) await ask(`DROP TABLE IF EXISTS ${nameOf({ ...table, name: String(name) })}`)
    },
    async create(load, owner) {
      await ask(`SELECT get_lock(${quotedText(beside(table, 'new', owner).name)}, 60)`)
      const [staging, old] = ['new', 'old'].map((role) => nameOf(beside(table, role, owner)))
      const clear = (): Promise<unknown> => ask(`DROP TABLE IF EXISTS ${staging}, ${old}`)
      await clear()
      try {
        await ask(creation(staging, load.columns))
        await inTransaction(async () => {
          await loadData(load, staging)
          await confirm(load, await count(staging))
        })
        await ask(
          `RENAME TABLE ${load.action === 'replace' ? `${name} TO ${old}, ` : ''}${staging} TO ${name}`,
        )
      } finally {
        // Without a connection, that is left to the next load.
        await clear().catch(() => {})
      }
    },
    append: (load) => inTransaction(async () => confirm(load, await loadData(load, name))),
    hasBatch: async (key) => Boolean(await unlessAbsent(count(`${batches} WHERE batch = '${key}'`))),
    makeBatchTable: async () =>
      (await unlessAbsent(ask(`SELECT 1 FROM ${batches} LIMIT 0`))) ??
      ask(`CREATE TABLE IF NOT EXISTS ${batches} (batch char(32) PRIMARY KEY)${OPTIONS}`),
    async appendBatch(load, key) {
      if (load.action === 'create') await ask(creation(name, load.columns))
      return inTransaction(async () => {
        // This waits for a killed load of the same batch to end, one way or the other.
        const [noted] = await connection.query<ResultSetHeader>(
          `INSERT IGNORE INTO ${batches} VALUES ('${key}')`,
        )
        if (noted.affectedRows > 0) await confirm(load, await loadData(load, name))
        return noted.affectedRows > 0
      })
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  }
}
