import { pipeline } from 'node:stream/promises'
import { from as copyFrom } from 'pg-copy-streams'
import { type Server, type TableName, tableLabel } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { type ColumnDefinition, createTable, definitions } from '../../inspect/dialects/dialect.ts'
import { NAMING, postgresqlColumns } from '../../inspect/dialects/postgresql.ts'
import { connectPostgres } from '../postgresql/connect.ts'
import { QUOTING, quoteTable } from '../quoting.ts'
import { type Days, type Hold, typeParts } from './hold.ts'
import { confirm, type Load, refusedRows } from './load.ts'
import { type Spelling, tabSeparated } from './tab-separated.ts'
import { BATCHES, beside, cannotLoad, type Target } from './target.ts'

const DAYS: Days = ['4713-01-01 (BC)', '294246-12-31']
const TEXT: Hold = { kind: 'text', lacksNul: true }
/** The server parses the last few itself, and refuses what it cannot keep. */
const FIXED = new Map<string, Hold>([
  ['boolean', { kind: 'boolean' }],
  ['smallint', { kind: 'integer', bits: 16 }],
  ['integer', { kind: 'integer', bits: 32 }],
  ['bigint', { kind: 'integer', bits: 64 }],
  ['real', { kind: 'float', bits: 32 }],
  ['double precision', { kind: 'float', bits: 64 }],
  ['date', { kind: 'date', days: DAYS, hasInfinity: true }],
  ['bytea', { kind: 'binary' }],
  ...['json', 'jsonb'].map((name): [string, Hold] => [name, { ...TEXT, isJson: true }]),
  ...['text', 'citext', 'enum', 'uuid', 'inet', 'cidr', 'macaddr', 'xml'].map((name): [string, Hold] => [
    name,
    TEXT,
  ]),
])

function holdOf(type: string): Hold | undefined {
  if (type.endsWith('[]')) {
    const item = holdOf(type.slice(0, -2))
    return item && { kind: 'list', item }
  }
  const {
    name,
    sizes: [size, scale = 0],
  } = typeParts(type)
  if (name === 'numeric' && size === undefined) return { kind: 'decimal' }
  if (name === 'numeric')
    return scale >= 0 && scale <= size ? { kind: 'decimal', precision: size, scale } : undefined
  if (/^(varchar|character)/.test(name))
    return { kind: 'text', lacksNul: true, maxCharacters: size, isPadded: name === 'character' }
  if (/^time( without|$)/.test(name)) return { kind: 'time', digits: size ?? 6 }
  if (name.startsWith('timestamp'))
    return {
      kind: 'timestamp',
      digits: size ?? 6,
      days: DAYS,
      hasInfinity: true,
      isInstant: /tz|with time/.test(name),
    }
  return FIXED.get(name)
}

const spell: Spelling = (value, hold) => {
  if (hold.kind === 'binary') return `'\\x' || hex(${value})`
  if ('days' in hold) return `replace(${value}::VARCHAR, '(BC)', 'BC')`
  if (hold.kind !== 'list') return `(${value})::VARCHAR`
  const item = `coalesce('"' || replace(replace(${spell('one', hold.item)}, '\\', '\\\\'), '"', '\\"') || '"', 'NULL')`
  return `'{' || array_to_string(list_transform(${value}, lambda one: ${item}), ',') || '}'`
}

/** A domain counts as the type under it. */
const COLUMNS = `SELECT attname,
    CASE typtype WHEN 'e' THEN 'enum' WHEN 'd' THEN format_type(typbasetype, typtypmod) ELSE format_type(atttypid, atttypmod) END,
    attnotnull OR typnotnull, atthasdef OR attidentity <> '' OR typdefault IS NOT NULL
  FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum`

const { name: quoted, text: quotedText } = QUOTING.postgresql
const nameOf = (table: TableName): string => quoteTable('postgresql', table)

/** Every load is one transaction, which the server takes back when the connection ends. */
export async function openPostgres(server: Server, given: TableName, secrets: Secrets): Promise<Target> {
  await using opening = new AsyncDisposableStack()
  const client = opening.adopt(await connectPostgres(server, secrets), (own) => own.end())
  const ask = async (text: string, ...values: string[]): Promise<string[][]> =>
    (await client.query({ text, values, rowMode: 'array' })).rows
  // Without a schema, a table may be found in one and made in another.
  const [[version, found, kind]] = await ask(
    `SELECT current_setting('server_version'), nspname, relkind FROM (SELECT) one
      LEFT JOIN pg_class ON pg_class.oid = to_regclass($1) LEFT JOIN pg_namespace ON pg_namespace.oid = relnamespace`,
    nameOf(given),
  )
  const table = { ...given, schema: found ?? given.schema }
  const [name, batches] = [table, { ...table, name: BATCHES }].map(nameOf)
  const title = `PostgreSQL ${parseFloat(version)}`
  const creation = (of: string, columns: ColumnDefinition[]): string =>
    createTable(of, definitions(columns, quoted))
  const count = async (of = name): Promise<number> => Number((await ask(`SELECT count(*) FROM ${of}`))[0][0])
  const exists = async (of: string): Promise<boolean> =>
    (await ask('SELECT to_regclass($1)', of))[0][0] !== null

  async function inTransaction<Result>(work: () => Promise<Result>, end = 'COMMIT'): Promise<Result> {
    await ask('BEGIN')
    try {
      const result = await work()
      await ask(end)
      return result
    } catch (error) {
      // The classes of bad data and of broken constraints.
      throw /^2[23]/.test(String((error as { code?: string }).code))
        ? refusedRows(title, detailed(error))
        : error
    }
  }

  async function copy(load: Load, into: string, options = ''): Promise<number> {
    const stream = client.query(
      copyFrom(`COPY ${into} (${load.columns.map((each) => quoted(each.name))}) FROM STDIN ${options}`),
    )
    await pipeline(tabSeparated(load, spell), stream)
    return stream.rowCount
  }

  const kept = opening.move()
  return {
    title,
    naming: NAMING,
    columnsFor: postgresqlColumns,
    holdOf,
    statement: (columns) => creation(nameOf(given), columns),
    count,
    async describe() {
      if (!found) return undefined
      const columns = await ask(COLUMNS, name)
      return columns.map(([name, type, required, filled]) => ({
        name,
        type,
        isRequired: required === 't',
        hasDefault: filled === 't',
      }))
    },
    async check(action) {
      if (found && !['r', 'p'].includes(kind))
        throw cannotLoad(`${tableLabel(table)} is not an ordinary table.`, 'Choose another name.')
      if (action === 'append') return
      // The server alone knows the user's rights, and it forgets this table at once.
      await inTransaction(() => ask(`CREATE TABLE ${nameOf(beside(table, 'test'))} ()`), 'ROLLBACK')
      const [user] = await ask(
        `SELECT pg_describe_object(classid, objid, 0) FROM pg_depend WHERE refobjid = to_regclass($1) AND deptype = 'n'
          AND (classid = 'pg_rewrite'::regclass OR objid IN (SELECT oid FROM pg_constraint WHERE conrelid <> refobjid))`,
        name,
      )
      if (user)
        throw cannotLoad(
          `${tableLabel(table)} cannot be replaced, since ${user[0]} depends on it.`,
          'Append to it, or choose another name.',
        )
    },
    create: (load, owner) =>
      inTransaction(async () => {
        // Under another name, so that the old table can be read meanwhile.
        const staging = nameOf(beside(table, 'new', owner))
        await ask(creation(staging, load.columns))
        await copy(load, staging, '(FREEZE)')
        await confirm(load, await count(staging))
        if (load.action === 'replace') await ask(`DROP TABLE ${name}`)
        await ask(`ALTER TABLE ${staging} RENAME TO ${quoted(table.name)}`)
      }),
    append: (load) => inTransaction(async () => confirm(load, await copy(load, name))),
    hasBatch: async (key) =>
      (await exists(batches)) && (await count(`${batches} WHERE batch = ${quotedText(key)}`)) > 0,
    makeBatchTable: async () =>
      (await exists(batches)) || ask(`CREATE TABLE IF NOT EXISTS ${batches} (batch text PRIMARY KEY)`),
    appendBatch(load, key) {
      return inTransaction(async () => {
        // This waits for a killed load of the same batch to end, one way or the other.
        const noted = await ask(`INSERT INTO ${batches} VALUES ($1) ON CONFLICT DO NOTHING RETURNING 1`, key)
        if (noted.length === 0) return false
        if (load.action === 'create') await ask(creation(name, load.columns))
        await confirm(load, await copy(load, name))
        return true
      })
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  }
}

function detailed(error: unknown): Error {
  const { message, detail, where } = error as Record<string, string | undefined>
  return new Error([message, detail?.replace(/\.$/, ''), where].filter(Boolean).join('; '))
}
