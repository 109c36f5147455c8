import { join } from 'node:path'
import { deliverKind } from '../../src/engine/databases/load/kind.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { database, newFolder } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { startClickHouse, startMariaDb, startPostgres } from '../servers/databases.ts'

const SQLITE = `import sqlite3
db = sqlite3.connect(sys.argv[1], isolation_level=None)
print(json.dumps(''.join('\\t'.join(map(str, row)) + '\\n' for row in db.execute(sys.argv[2]))))`

async function startSqlite() {
  const path = join(newFolder(), 'test.sqlite')
  const query = async (sql) => python(SQLITE, path, sql)
  return { server: { url: `sqlite:${path}` }, secrets: {}, query, stop() {} }
}

/** How each is started, and spoken to through its own client. */
export const DATABASES = {
  postgresql: {
    start: startPostgres,
    hex: (text) => `upper(encode(convert_to(${text}, 'UTF8'), 'hex'))`,
    tables: "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
    engine: '',
  },
  mysql: { start: startMariaDb, hex: (text) => `hex(${text})`, tables: 'SHOW TABLES', engine: '' },
  sqlite: {
    start: startSqlite,
    hex: (text) => `CASE WHEN ${text} IS NOT NULL THEN hex(${text}) END`,
    tables: "SELECT name FROM sqlite_master WHERE type = 'table'",
    engine: '',
  },
  clickhouse: {
    start: startClickHouse,
    hex: (text) => `hex(${text})`,
    tables: 'SHOW TABLES',
    engine: ' ENGINE = MergeTree ORDER BY tuple()',
  },
}

export async function started(kind) {
  const running = await DATABASES[kind].start()
  const rows = async (sql) =>
    (await running.query(sql))
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split(kind === 'postgresql' ? '|' : '\t'))
  const home = newFolder()
  const stateFolder = newFolder()
  const settingsFor = (path, name, more = {}) => ({
    kind: 'deliver',
    from: { source: { path } },
    server: running.server,
    table: { name },
    ifExists: 'refuse',
    ...more,
  })
  const context = (more = {}) => ({
    home,
    stateFolder,
    scratch: newFolder(),
    secrets: running.secrets,
    signal: new AbortController().signal,
    meter: new Meter(),
    ...more,
  })
  return {
    ...DATABASES[kind],
    ...running,
    rows,
    settingsFor,
    context,
    one: async (sql) => (await rows(sql))[0],
    tableNames: async () => (await rows(DATABASES[kind].tables)).flat(),
    load: (path, name, more?, own?) => deliverKind.run(settingsFor(path, name, more), context(own)),
  }
}

/** A Parquet file of a query's result. */
export async function parquet(query, options = '') {
  const path = join(newFolder(), 'rows.parquet')
  await database.rows(`COPY (${query}) TO '${path}' (FORMAT parquet${options})`)
  return path
}
