import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { sparkFiles, sparkName, sparkText } from '../../src/engine/cluster/session/quoting.ts'
import { openSpark } from '../../src/engine/cluster/session/session.ts'
import { failureOf, newFolder, pyarrow } from '../engine/helpers.ts'
import { sharedSpark } from '../servers/spark.ts'
import { jobOf, sleeping, SOON, throughRelay } from './relay.ts'

const spark = await sharedSpark()
const session = await openSpark(spark.cluster, {})
afterAll(() => session.close().then(spark.stop))

test('values come back with every digit', async () => {
  const values = [
    ['9223372036854775807L', 'bigint', 9223372036854775807n],
    ['-9007199254740993L', 'bigint', -9007199254740993n],
    ['0.00000001000000000000000000000000000001', 'decimal', '0.00000001000000000000000000000000000001'],
    ["double('NaN')", 'double', NaN],
    ["double('-inf')", 'double', -Infinity],
    ['-0.0D', 'double', -0],
    ['4.9E-324D', 'double', 5e-324],
    ['0.1F', 'float', 0.1],
    ['-128Y', 'tinyint', -128],
    ["TIMESTAMP'1500-01-02 05:04:05.000001+02'", 'timestamp', '1500-01-02 03:04:05.000001'],
    ["DATE'1582-10-10'", 'date', '1582-10-10'],
    ["X'00ff'", 'binary', Buffer.of(0, 255)],
    ["''", 'string', ''],
    ['CAST(NULL AS STRING)', 'string', null],
    ['false', 'boolean', false],
  ]
  const { columns, rows } = await session.run(`SELECT ${values.map(([sql]) => sql)}`)
  expect(columns.map(({ type }, place) => [type, rows[0][place]])).toEqual(values.map(([, ...rest]) => rest))
  expect(columns[2]).toMatchObject({ precision: 38, scale: 38 })
})

test('rows come in batches, and a result without any still has columns', async () => {
  const batches = await Array.fromAsync(
    session.stream('SELECT nullif(id % 11, 9) FROM range(25)', { batchRows: 10 }),
  )
  expect(batches.map(({ rows }) => rows.length)).toEqual([10, 10, 5])
  expect(batches.flatMap(({ rows }) => rows.flat())).toEqual(
    Array.from({ length: 25 }, (_, id) => (id % 11 === 9 ? null : BigInt(id % 11))),
  )
  expect(await session.run('SELECT 1 AS a WHERE false')).toEqual({
    columns: [{ name: 'a', type: 'int' }],
    rows: [],
  })
})

test('text stays text in a value, a name and a path', async () => {
  const texts = [
    "'; DROP TABLE t; --",
    '\\',
    "\\'",
    '`',
    '${env:HOME}',
    '\\u0041',
    'a\nb\r\t\0',
    '/* é😀',
    '\\%_',
  ]
  const { columns, rows } = await session.run(
    `SELECT ${texts.map((text) => `${sparkText(text)} AS ${sparkName(text)}`)}`,
  )
  expect([columns.map(({ name }) => name), rows[0]]).toEqual([texts, texts])

  const folder = newFolder()
  const [odd, plain] = ["y[1] {a,b}*?`'%20", 'y1 a'].map((name) => join(folder, name))
  for (const [value, path] of [odd, plain].entries()) {
    mkdirSync(path)
    pyarrow(
      `import pyarrow\npq.write_table(pyarrow.table({'a': [${value}]}), open(sys.argv[1], 'wb'))`,
      join(path, 'a.parquet'),
    )
  }
  expect((await session.run(`SELECT a FROM ${sparkFiles('parquet', `file:${odd}`)}`)).rows).toEqual([[0n]])
})

test('a refusal is one short sentence, with its place', async () => {
  const sql = "SELECT '😀',\n  '😀', nope FROM range(1)"
  const { message, position } = await failureOf(session.run(sql))
  expect(message).toMatch(/^Spark answered: A column.* `nope` cannot be resolved\.[^\n]{0,80}$/)
  expect(sql.slice(position)).toMatch(/^nope/)
  await expect(session.run('SELECT 1 / (id - 1) FROM range(2)')).rejects.toMatchObject({
    condition: 'DIVIDE_BY_ZERO',
    message: expect.stringMatching(/^Spark answered: Division by zero/),
  })
})

test('cancelling stops the job on the cluster, and the session serves others meanwhile and afterwards', async () => {
  const [mark, stop] = [crypto.randomUUID(), new AbortController()]
  const failure = failureOf(session.run(sleeping(mark), { signal: stop.signal }))
  await expect.poll(() => jobOf(spark, mark), SOON).toMatchObject({ status: 'RUNNING', numActiveTasks: 1 })
  expect((await session.run('SELECT 1')).rows).toEqual([[1]])
  stop.abort()
  expect(await failure).toMatchObject({ kind: 'cancelled' })
  await expect.poll(() => jobOf(spark, mark), SOON).toMatchObject({ status: 'FAILED', numActiveTasks: 0 })
  expect((await session.run('SELECT 2')).rows).toEqual([[2]])
})

test('a lost connection fails every statement in clear words, and the job stops', async () => {
  const { cluster, cut } = await throughRelay(spark.cluster)
  const [own, mark] = [await openSpark(cluster, {}), crypto.randomUUID()]
  const failure = failureOf(own.run(sleeping(mark)))
  await expect.poll(() => jobOf(spark, mark), SOON).toMatchObject({ status: 'RUNNING' })
  cut()
  const lost = {
    kind: 'not-found',
    message: expect.stringMatching(/^The connection to Spark at 127.0.0.1:\d+ was lost/),
  }
  expect(await failure).toMatchObject(lost)
  expect(own.isOpen).toBe(false)
  expect(await failureOf(own.run('SELECT 1'))).toMatchObject(lost)
  await own.close()
  await expect.poll(() => jobOf(spark, mark), SOON).toMatchObject({ status: 'FAILED', numActiveTasks: 0 })
})
