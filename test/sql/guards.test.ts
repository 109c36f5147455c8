import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { BoundQuery } from '../../src/engine/sql/bound-query.ts'
import { failureOf, fileOf, newFolder, read } from '../engine/helpers.ts'
import { ORDERS, withTables } from './running.ts'

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))

test('nothing but a query runs, and no file changes', async () => {
  const { run, save, paths, home } = await withTables()
  const stored = filesIn(join(home, 'datasets'))
  const contents = () => [paths.orders, ...stored].map((path) => readFileSync(path))
  const before = contents()
  const empty = newFolder()
  const copies = [paths.orders, stored[0], join(empty, 'new.csv')].map(
    (path) => `COPY (SELECT 1) TO '${path}'`,
  )
  const statements = [
    ...copies.flatMap((copy) => [
      copy,
      `EXPLAIN ANALYZE ${copy}`,
      `SELECT 1; ${copy}`,
      `WITH written AS (${copy}) SELECT 1`,
      `SELECT (WITH written AS (${copy}) SELECT 1)`,
    ]),
    'WITH gone AS (DELETE FROM orders RETURNING *) FROM gone',
    'DROP VIEW orders',
    'CREATE TABLE t AS SELECT 1',
    `ATTACH '${join(empty, 'new.db')}'`,
    `EXPORT DATABASE '${empty}'`,
    'SET enable_external_access = true',
    'PRAGMA version',
    'CALL checkpoint()',
  ]
  for (const sql of statements)
    expect((await failureOf(run(sql))).message, sql).toMatch(/^Only a query can be run/)
  const calls = [
    `FROM enable_logging(storage = 'file', storage_path = '${empty}')`,
    `FROM system.main."ENABLE_PROFILING"(save_location = '${join(empty, 'profile.json')}')`,
    `FROM query($$WITH written AS (${copies[1]}) SELECT 1$$)`,
    `SELECT json_serialize_plan($$${copies[1]}$$)`,
    "FROM orders WHERE id IN (FROM json_execute_serialized_sql(json_serialize_sql('SELECT 1')))",
    'DESCRIBE FROM checkpoint()',
  ]
  for (const sql of calls) expect((await failureOf(run(sql))).message, sql).toMatch(/cannot be used here/)
  expect((await failureOf(save(`WITH written AS (${copies[1]}) FROM orders`))).message).toMatch(
    /^Only a query/,
  )
  expect((await failureOf(run('SELECT 1; SELECT 2'))).message).toMatch(/2 queries/)
  expect([contents(), readdirSync(empty)]).toEqual([before, []])
})

test('a query reads only the tables that it is given', async () => {
  const { run, table, home } = await withTables({ orders: ORDERS, other: 'a\n1\n' })
  const tables = [await table('orders')]
  const outside = fileOf('a\n1\n', 'outside.csv')
  const attempts = [
    'FROM other',
    `FROM '${outside}'`,
    `FROM read_text('${outside}')`,
    `FROM read_parquet('${home}/datasets/*/data.parquet')`,
    `FROM glob('${home}/*')`,
    `SUMMARIZE '${outside}'`,
    'FROM duckdb_views',
    'SHOW TABLES',
    "SELECT current_setting('temp_directory')",
  ]
  for (const sql of attempts)
    expect((await failureOf(run(sql, tables))).message, sql).toMatch(/no table|cannot be used|lists nothing/)
  // The check knows the name from the inner WITH, so here the database's own lock answers.
  const shadowed = `FROM "${outside}", (WITH "${outside}" AS (SELECT 1) SELECT 1)`
  expect((await failureOf(run(shadowed, tables))).message).toMatch(/disabled by configuration/)
})

test('neither a query nor its database reaches a server', async () => {
  let connections = 0
  const server = createServer((_, response) => response.end('a\n1\n')).on('connection', () => connections++)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const url = `http://127.0.0.1:${server.address().port}`
  const { run } = await withTables({})
  const orders = await read(ORDERS)
  const query = { sql: 'FROM orders', tables: [{ name: 'orders', source: { path: '' } }] }
  using bound = await BoundQuery.open(query, async () => orders, newFolder())
  for (const sql of [
    `FROM '${url}/a.csv'`,
    `FROM read_csv('${url}/a.csv')`,
    `INSTALL httpfs FROM '${url}'`,
    `ATTACH '${url}/a.db'`,
  ]) {
    await failureOf(run(sql))
    await failureOf(bound.use((connection) => connection.run(sql)))
  }
  expect(connections).toBe(0)
  await fetch(url)
  expect(connections).toBe(1)
})
