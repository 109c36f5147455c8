import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { connectPostgres } from '../../src/engine/databases/postgresql/connect.ts'
import { openSession } from '../../src/engine/databases/session.ts'
import { startClickHouse, startMariaDb, startPostgres } from '../servers/databases.ts'
import { feedOf, idsIn, readBack, startSqlite } from './importing.ts'
import { TYPES } from './types.ts'

const STARTS = {
  PostgreSQL: startPostgres,
  MariaDB: startMariaDb,
  SQLite: startSqlite,
  ClickHouse: startClickHouse,
}
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1)

describe.each(Object.keys(STARTS))('%s', { timeout: 60_000 }, (product) => {
  const isClickHouse = product === 'ClickHouse'
  let db
  beforeAll(async () => (db = await STARTS[product]({ tls: true })), 120_000)
  afterAll(() => db.stop())

  const create = (name, columns) =>
    db.query(
      `CREATE TABLE ${name} (${isClickHouse ? `id Int32, ${columns}) ENGINE = Memory` : `id int PRIMARY KEY, ${columns})`}`,
    )
  const insert = (name, rows) => db.query(`INSERT INTO ${name} VALUES ${rows.map((row) => `(${row})`)}`)
  const TIME = { ClickHouse: 'Nullable(DateTime)', PostgreSQL: 'timestamp' }[product] ?? 'datetime'
  const at = (time) => `'2024-03-01 ${time}:00'`

  test('types come from the declarations, and every value is exact', async () => {
    const types = TYPES[product]
    await create(
      'typed',
      types.map(([declared], place) => `c${place} ${declared}`),
    )
    const rows = upTo(5).map((id) => [id, ...types.map(([, values]) => values[id - 1] ?? 'NULL')])
    await insert('typed', rows)
    const feed = feedOf(db, { table: { name: 'typed' } })
    const { notices } = await feed.run()
    const expected = types.map(([, , found]) => upTo(6).map((place) => found[place - 1] ?? null))
    expect(Object.values(readBack(feed.path)).slice(1)).toEqual(expected)
    expect(notices.map(({ message }) => message).join()).toContain('so it is read as')
    expect((await feed.preview()).rows.map((row) => row[1])).toEqual(expected[0].slice(1))

    // A later part takes another way, and must agree.
    const growing = feedOf(db, {
      table: { name: 'typed' },
      incremental: { mode: 'append', checkColumn: 'id' },
    })
    await growing.run()
    await insert(
      'typed',
      rows.map(([id, ...values]) => [id + 5, ...values]),
    )
    await growing.run()
    expect(Object.values(readBack(growing.path)).slice(1)).toEqual(
      expected.map((found) => [...found, ...found.slice(1)]),
    )
  })

  test('split readers miss no row, and a query or a condition narrows them', async () => {
    await create('split', `at ${TIME}`)
    await insert(
      'split',
      upTo(50).map((id) => [id, id % 7 ? at(`10:${id + 9}`) : 'NULL']),
    )
    const feed = feedOf(db, { table: { name: 'split' } })
    for (const split of [{ column: 'at' }, { column: 'id', boundaryQuery: 'SELECT 20, 30' }]) {
      await feed.run({ split: { ...split, readers: 4 } })
      expect(idsIn(feed.path)).toEqual(upTo(50))
    }
    expect((await feed.run({ columns: ['id'], where: 'id < 3 OR id = 9 -- few' })).counts.rows).toBe(3)
    await feed.run({ table: undefined, query: 'SELECT id FROM split WHERE id < 0;' })
    expect(idsIn(feed.path)).toEqual([])
    await expect(feed.run({ table: { name: 'absent' } })).rejects.toMatchObject({
      failure: { kind: 'not-found' },
    })
    await using session = await openSession(db.server, db.secrets)
    expect((await session.tables()).map(({ name }) => name)).toContain('split')
    await expect(session.rows('DROP TABLE split')).rejects.toThrow()
  })

  test('an append takes ties, late rows and missing check values once, and notices changes', async () => {
    await create('log', `at ${TIME}`)
    await insert('log', [
      [1, at('01:00')],
      [2, at('10:00')],
      [3, 'NULL'],
      [4, "'2099-01-01 00:00:00'"],
    ])
    const feed = feedOf(db, { table: { name: 'log' }, incremental: { mode: 'append', checkColumn: 'at' } })
    await feed.run()
    expect((await feed.run()).summary).toMatch(/^No new rows. The last value of at is 2024-03-01 10:00:00/)
    await insert('log', [
      [5, at('10:00')],
      [6, at('09:00')],
      [7, 'NULL'],
      [8, at('20:00')],
    ])
    expect((await feed.run()).counts.rows).toBe(4)
    await insert('log', [[9, at('20:00')]])
    await feed.run()
    expect(idsIn(feed.path)).toEqual(upTo(9))
    await expect(feed.run({ where: 'id > 1' })).rejects.toThrow('another condition')
    await db.query('DROP TABLE log')
    await create('log', `at ${TIME}, more ${TIME}`)
    await insert('log', [[1, at('01:00'), 'NULL']])
    await expect(feed.run()).rejects.toThrow('more is new')
    await feed.run({ startOver: 1 })
    expect(idsIn(feed.path)).toEqual([1])
  })

  test.each([
    ['append', 'id'],
    ['append', 'at'],
    ['merge', 'at'],
  ])(
    '%s by %s finds rows that come after the overlap, though older ones are deleted',
    async (mode, checkColumn) => {
      const name = `behind_${mode}_${checkColumn}`
      const row = (id) => [id, `'2024-03-${id} 12:00:00'`]
      await create(name, `at ${TIME}`)
      const incremental = { mode, checkColumn, key: ['id'], overlap: 1 }
      const feed = feedOf(db, { table: { name }, incremental })
      for (const ids of [[10, 11, 15], [18, 28], []]) {
        if (ids.length > 0) await insert(name, ids.map(row))
        expect((await feed.run()).notices).toEqual([])
      }
      if (!isClickHouse) await db.query(`DELETE FROM ${name} WHERE id < 12`)
      await insert(name, [row(20)])
      expect(await feed.run()).toMatchObject({
        counts: { rows: 1 },
        notices: [{ message: expect.stringContaining('1 row came later than the overlap') }],
      })
      expect(await feed.run()).toMatchObject({ counts: { rows: 0 }, notices: [] })
      expect(idsIn(feed.path)).toEqual([10, 11, 15, 18, 20, 28])
    },
  )

  test('without a key, a row that comes after the overlap stops the run', async () => {
    await create('keyless', `at ${TIME}`)
    await insert('keyless', [
      [1, 'NULL'],
      [50_000, 'NULL'],
    ])
    const incremental = { mode: 'append', checkColumn: 'id' }
    const feed = feedOf(db, { query: 'SELECT id FROM keyless', incremental })
    await feed.run()
    await insert('keyless', [[2, 'NULL']])
    await expect(feed.run()).rejects.toThrow('1 row came later than the overlap')
    await feed.run({ startOver: 1 })
    expect(idsIn(feed.path)).toEqual([1, 2, 50_000])
  })

  test.skipIf(isClickHouse)('a merge replaces rows by key, in any format', async () => {
    await create('people', `name text, at ${TIME}`)
    await insert('people', [
      [1, "'a'", at('01:00')],
      [2, "'b'", at('02:00')],
      [3, "'c'", at('10:00')],
    ])
    const incremental = { mode: 'merge', checkColumn: 'at', after: '2024-03-01 01:00:00' }
    const feed = feedOf(db, { table: { name: 'people' }, incremental }, { format: 'csv', codec: 'none' })
    await feed.run()
    await db.query(`UPDATE people SET name = 'B', at = ${at('10:00')} WHERE id = 2`)
    await insert('people', [[4, "'007'", at('11:00')]])
    expect((await feed.run()).summary).toMatch(/^Added 1 row and replaced 1 row/)
    expect(readdirSync(feed.path)).toEqual(['.sluice', 'part-000001.csv'])
    const lines = readFileSync(join(feed.path, 'part-000001.csv'), 'utf8').match(/^\d,\w+/gm)
    expect(lines.sort()).toEqual(['2,B', '3,c', '4,007'])
  })

  test.runIf(['PostgreSQL', 'MariaDB'].includes(product))(
    'TLS is verified, and a password is needed',
    async () => {
      const read = (server, secrets = db.secrets) =>
        feedOf({ server, secrets }, { query: 'SELECT 1 AS id' }).run()
      await expect(read(db.server, {})).rejects.toThrow(/password/)
      await expect(read({ ...db.server, tls: 'verify' })).rejects.toThrow('cannot be trusted')
      expect((await read({ ...db.server, tls: 'verify', caFile: db.caFile })).counts.rows).toBe(1)
    },
  )

  test.runIf(product === 'PostgreSQL')(
    'readers share a snapshot, and a late commit is not missed',
    async () => {
      await create('late', 'at date')
      const slow = await connectPostgres(db.server, db.secrets)
      await slow.query("BEGIN; INSERT INTO late VALUES (1, 'infinity')")
      await insert('late', [[2, "'-infinity'"]])
      const feed = feedOf(db, { table: { name: 'late' }, incremental: { mode: 'append', checkColumn: 'id' } })
      await feed.run()
      await using first = await openSession(db.server, db.secrets)
      const snapshot = await first.shareSnapshot()
      await slow.query('COMMIT').finally(() => slow.end())
      await using second = await openSession(db.server, db.secrets, undefined, snapshot)
      expect(await second.rows('SELECT id FROM late')).toEqual([['2']])
      expect((await feed.run()).notices[0].message).toContain('2 infinite values')
      expect(idsIn(feed.path)).toEqual([1, 2])
      expect((await feed.preview()).rows.map(([, day]) => day).sort()).toEqual(['-infinity', 'infinity'])
    },
  )

  test.runIf(isClickHouse)('a failure after the first rows is not taken for the end', async () => {
    const query = 'SELECT number AS id, throwIf(number = 400000) AS x FROM system.numbers'
    const feed = feedOf(db, { query })
    await expect(feed.run()).rejects.toThrow(/throwIf|lost/)
    expect(readdirSync(feed.path)).toEqual(['.sluice'])
  })
})
