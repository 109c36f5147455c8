import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { FIRST_ROWS } from '../../src/contract/sql.ts'
import { failureOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { DATABASES, parquet, started } from './databases.ts'

const ENDLESS = {
  postgresql: [
    'SELECT pg_sleep(600) AS endless',
    "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
  ],
  mysql: [
    'SELECT sleep(600) AS endless',
    "SELECT count(*) FROM information_schema.processlist WHERE state = 'User sleep'",
  ],
  clickhouse: [
    'SELECT sum(sleep(0.2)) AS endless FROM system.numbers',
    "SELECT count() FROM system.processes WHERE query LIKE 'SELECT `endless%'",
  ],
  sqlite: [
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) AS endless FROM n',
  ],
}

describe.each(Object.keys(DATABASES))('SQL on %s', { timeout: 60_000 }, (kind) => {
  let db
  beforeAll(async () => {
    db = await started(kind)
    await db.load(await parquet(`SELECT 9007199254740993 + range AS id FROM range(${FIRST_ROWS + 1})`), 'ids')
  }, 120_000)
  afterAll(() => db?.stop())

  async function engine() {
    const service = start()
    for (const [name, value] of Object.entries(db.secrets)) await service.api.setSecret(name, value)
    const run = (sql, rows = 'first') => service.api.runSql(sql, [], rows, { server: db.server })
    const firstOf = ({ id }) =>
      service.rows({ datasetId: id, filters: [], search: '', sort: [] }, ['id'], 0, 2)
    return { ...service, run, firstOf }
  }

  test('a result is a table in its order, and can be made a dataset', async () => {
    const { run, firstOf, ended, api } = await engine()
    const { dataset, isPartial } = await run('-- Last first\nSELECT id FROM ids ORDER BY id DESC; -- done')
    expect([dataset.rows.kept, isPartial]).toEqual([FIRST_ROWS, true])
    expect((await firstOf(dataset)).map((row) => row.at(-1))).toEqual([
      '9007199254790993',
      '9007199254790992',
    ])
    expect(await ended((await api.open(dataset.source)).job)).toMatchObject({ state: 'done' })
    expect((await api.datasets()).map(({ rows }) => rows.kept)).toEqual([FIRST_ROWS + 1])
  })

  test('an error has its place', async () => {
    const { run } = await engine()
    for (const [sql, fault] of [
      ["SELECT '😀é' AS a,\n  nope FROM ids", 'nope'],
      ["SELECT '😀é' AS a FROM ids WHERE id = 1 oops 2", 'oops'],
      ['SELECT * FROM nowhere', 'nowhere'],
    ])
      expect(await failureOf(run(sql)), sql).toMatchObject({ position: sql.indexOf(fault) })
  })

  test('nothing can be changed', async () => {
    const { run } = await engine()
    expect((await failureOf(run('DROP TABLE ids'))).message).toMatch(/^Only a query/)
    await failureOf(run('SELECT 1 AS a; DROP TABLE ids'))
    await failureOf(run('WITH gone AS (DELETE FROM ids RETURNING id) SELECT * FROM gone'))
    expect(await db.one('SELECT count(*) FROM ids')).toEqual([`${FIRST_ROWS + 1}`])
  })

  test('cancelling stops the query on the server too', async () => {
    const { run, api, children } = await engine()
    const [sql, running] = ENDLESS[kind]
    const count = async () =>
      running
        ? Number((await db.one(running))?.[0] ?? 0)
        : children.filter(({ connected }) => connected).length
    const failure = failureOf(run(sql))
    await vi.waitUntil(count, { timeout: 20_000 })
    await api.cancelSql()
    expect(await failure).toMatchObject({ kind: 'cancelled' })
    await vi.waitUntil(async () => (await count()) === 0, { timeout: 20_000 })
  })

  test.runIf(kind === 'postgresql')(
    'each run of a feed takes a category’s new files, and tells of rows set aside',
    async () => {
      const { api } = await engine()
      const path = newFolder()
      mkdirSync(join(path, 'sales'))
      writeFileSync(join(path, 'sales/1.csv'), 'id,price\n1,2.5\n2,3.5\n')
      await api.addStore(path)
      await api.setRules(path, [{ glob: 'sales/*.csv', category: 'sales' }])
      const from = { source: { path, category: { name: 'sales' } } }
      const id = crypto.randomUUID()
      await api.saveFeed({
        id,
        name: 'Sales',
        settings: db.settingsFor('', 'sales', { from, ifExists: 'replace' }),
      })
      async function runFeed(count) {
        await api.runFeed(id)
        const areDone = async () =>
          (await api.feedRuns(id)).filter(({ state }) => state === 'done').length === count
        await vi.waitUntil(
          async () => (await areDone()) && (await api.jobs()).every(({ state }) => state !== 'running'),
          { timeout: 30_000 },
        )
      }
      await runFeed(1)
      writeFileSync(join(path, 'sales/2.csv'), 'id,price\n3,1.5\n4,1.5\n5,1,1,1\n6,1.5\n')
      await runFeed(2)
      expect((await api.feedRuns(id)).map(({ counts }) => counts)).toEqual(
        expect.arrayContaining([{ rows: 2 }, { rows: 5, setAside: 1 }]),
      )
      expect(await db.one('SELECT sum(id) FROM sales')).toEqual(['16'])
    },
  )
})
