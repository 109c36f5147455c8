import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Server, type TableName, tableLabel } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { type ColumnDefinition, createTable } from '../../inspect/dialects/dialect.ts'
import { connectClickHouse } from '../clickhouse/connect.ts'
import { causeOf } from '../login.ts'
import { QUOTING, quoteTable } from '../quoting.ts'
import { columnsFor, holdOf, NAMING, unwrapped, wireValue } from './clickhouse-types.ts'
import { confirm, eachChunk, type Load } from './load.ts'
import { RowBinary } from './row-binary.ts'
import { BATCHES, beside, cannotLoad, type Target } from './target.ts'

/** Of one INSERT. The server sorts it in memory, while the next is made ready. */
const BLOCK_BYTES = 32 << 20
const ASK_EVERY_MS = 50

const { name: quoted, text: quotedText } = QUOTING.clickhouse
const nameOf = (table: TableName): string => quoteTable('clickhouse', table)

function creation(of: string, columns: ColumnDefinition[], sortKey: string[]): string {
  const order = sortKey.length > 0 ? `(${sortKey.map(quoted).join(', ')})` : 'tuple()'
  return createTable(
    of,
    columns.map(({ name, type }) => `${quoted(name)} ${type}`),
    `\nENGINE = MergeTree\nORDER BY ${order}`,
  )
}

/**
 * There are no transactions. Rows go into a table beside the user's, and from there into place by one statement,
 * which the server ends whatever becomes of Sluice.
 */
export async function openClickHouse(server: Server, table: TableName, secrets: Secrets): Promise<Target> {
  const { client, version } = await connectClickHouse(server, secrets)
  const run = async (query: string, id?: string): Promise<string> =>
    text((await client.exec({ query, query_id: id })).stream)
  const ask = async (query: string): Promise<string[][]> =>
    JSON.parse(await run(`${query} FORMAT JSONCompact`)).data
  const [name, batches] = [table, { ...table, name: BATCHES }].map(nameOf)
  const inDatabase = `database = ${table.schema ? quotedText(table.schema) : 'currentDatabase()'}`
  const partsOf = (of: TableName): string =>
    `system.parts WHERE ${inDatabase} AND table = ${quotedText(of.name)}`
  const count = async (of = name): Promise<number> =>
    Number((await ask(`SELECT count() FROM ${of}`))[0]?.[0] ?? 0)
  const exists = async (of: string): Promise<boolean> =>
    (await count(`system.tables WHERE ${inDatabase} AND name = ${quotedText(of)}`)) > 0
  const drop = (of: TableName): Promise<string> => run(`DROP TABLE IF EXISTS ${nameOf(of)}`)

  async function fill(load: Load, staging: TableName): Promise<void> {
    const { columns } = load
    const query = `INSERT INTO ${nameOf(staging)} (${columns.map((each) => quoted(each.name))}) FORMAT RowBinary`
    const [encoder, types] = [new RowBinary(), columns.map(({ type }) => type)]
    let [block, bytes]: [Buffer[], number] = [[], 0]
    let sending: Promise<unknown> = Promise.resolve()
    async function send(): Promise<void> {
      await sending
      // In the body, since a URL has no room for thousands of names.
      const values = Readable.from([Buffer.from(`${query}\n`), ...block], { objectMode: false })
      sending = client.exec({ query: '', values }).then(({ stream }) => text(stream))
      sending.catch(() => {})
      ;[block, bytes] = [[], 0]
    }
    try {
      await eachChunk(
        load,
        columns.map(({ value, type, hold }) => wireValue(value, type, hold)),
        async (chunk) => {
          const piece = encoder.encode(chunk, types)
          block.push(piece)
          if ((bytes += piece.length) >= BLOCK_BYTES) await send()
          return piece.length
        },
      )
      if (bytes > 0) await send()
    } finally {
      await sending
    }
    await confirm(load, await count(nameOf(staging)))
  }

  /** A killed load's last statement may still be running. */
  async function settled(staging: TableName): Promise<void> {
    while ((await count(`system.processes WHERE query_id = '${staging.name}'`)) > 0) await sleep(ASK_EVERY_MS)
  }

  async function dropSettled(staging: TableName): Promise<void> {
    await settled(staging)
    await drop(staging)
  }

  async function staged(load: Load, staging: TableName, statement: string): Promise<void> {
    await dropSettled(staging)
    try {
      await run(statement)
      await fill(load, staging)
    } catch (error) {
      // Without a server, that is left to the next load.
      await drop(staging).catch(() => {})
      throw error
    }
  }
  const stagedAlike = (load: Load, staging: TableName): Promise<void> =>
    staged(load, staging, `CREATE TABLE ${nameOf(staging)} AS ${name}`)

  async function attach(staging: TableName): Promise<void> {
    const partitions = await ask(`SELECT DISTINCT partition_id FROM ${partsOf(staging)} AND active`)
    const commands = partitions.map(([id]) => `ATTACH PARTITION ID ${quotedText(id)} FROM ${nameOf(staging)}`)
    if (commands.length > 0) await run(`ALTER TABLE ${name} ${commands.join(', ')}`, staging.name)
  }

  /** A batch is noted before it is attached, with the table's last block, and again afterwards. */
  const note = (key: string, isDone: boolean): Promise<string> =>
    run(
      `INSERT INTO ${batches} SELECT '${key}', ${Number(isDone)}, max(max_block_number) FROM (SELECT max_block_number FROM ${partsOf(table)} UNION ALL SELECT toInt64(0) AS max_block_number)`,
    )

  async function hasBatch(key: string): Promise<boolean> {
    const staging = beside(table, 'new', key)
    if (!(await exists(BATCHES))) return false
    const [last] = await ask(
      `SELECT done, block FROM ${batches} WHERE batch = '${key}' ORDER BY done DESC, block DESC LIMIT 1`,
    )
    if (!last) return false
    if (!Number(last[0])) {
      await settled(staging)
      if (!(await exists(staging.name)) || !(await exists(table.name))) return false
      // Between the two notes, the parts that have come since the first tell whether it was attached.
      const columns = await ask(`DESCRIBE TABLE ${nameOf(staging)}`)
      const row = `sipHash128(toString(tuple(${columns.map(([column]) => quoted(column))})))`
      const earlier = `SELECT name FROM ${partsOf(table)} AND max_block_number <= ${last[1]}`
      const found = await count(
        `${name} WHERE _part NOT IN (${earlier}) AND ${row} IN (SELECT ${row} FROM ${nameOf(staging)})`,
      )
      if (found === 0 || found < (await count(nameOf(staging)))) return false
      await note(key, true)
    }
    await drop(staging)
    return true
  }

  return {
    title: `ClickHouse ${version}`,
    naming: NAMING,
    columnsFor: columnsFor(version),
    holdOf: (type, given) => holdOf(version, type, given),
    statement: (columns, sortKey) => creation(name, columns, sortKey),
    count,
    hasBatch,
    async describe() {
      if (!(await exists(table.name))) return undefined
      return (await ask(`DESCRIBE TABLE ${name}`))
        .filter(([, , origin]) => !['MATERIALIZED', 'ALIAS'].includes(origin))
        .map(([name, type, origin]) => ({
          name,
          type,
          isRequired: !unwrapped(type).isNullable,
          hasDefault: origin !== '',
        }))
    },
    async check(action) {
      if (action === 'create') return
      const [[engine, views]] = await ask(
        `SELECT engine, dependencies_table FROM system.tables WHERE ${inDatabase} AND name = ${quotedText(table.name)}`,
      )
      if (views.length > 0)
        throw cannotLoad(
          `The view ${views[0]} is fed by ${tableLabel(table)}, and would miss the rows.`,
          'Load another table, and insert from that.',
        )
      if (
        action === 'append' ? engine !== 'MergeTree' : /View|Replicated|Distributed|Dictionary/.test(engine)
      )
        throw cannotLoad(
          `${tableLabel(table)} is a ${engine}, which Sluice cannot ${action === 'append' ? 'add rows to' : 'replace'} in one step.`,
          'Load another table, and insert from that.',
        )
    },
    async create(load, owner) {
      const [staging, old] = ['new', 'old'].map((role) => beside(table, role, owner))
      await staged(load, staging, creation(nameOf(staging), load.columns, load.sortKey))
      await drop(old)
      const away = load.action === 'replace' ? `${name} TO ${nameOf(old)}, ` : ''
      await run(`RENAME TABLE ${away}${nameOf(staging)} TO ${name}`, staging.name)
      // The server may have a limit on the size of what it drops.
      await drop(old).catch((error) =>
        load.notices.push({
          level: 'warning',
          message: `The old table is left as ${old.name}: ${causeOf(error)}.`,
        }),
      )
    },
    async append(load, owner) {
      const staging = beside(table, 'new', owner)
      await stagedAlike(load, staging)
      await attach(staging).finally(() => drop(staging).catch(() => {}))
    },
    dropStaging: (owner) => dropSettled(beside(table, 'new', owner)),
    makeBatchTable: () =>
      run(
        `CREATE TABLE IF NOT EXISTS ${batches} (batch String, done UInt8, block Int64) ENGINE = MergeTree ORDER BY batch`,
      ),
    async appendBatch(load, key) {
      const staging = beside(table, 'new', key)
      if (load.action === 'create') await run(creation(name, load.columns, load.sortKey))
      await stagedAlike(load, staging)
      await note(key, false)
      await attach(staging)
      await note(key, true)
      await drop(staging)
      return true
    },
    [Symbol.asyncDispose]: () => client.close(),
  }
}
