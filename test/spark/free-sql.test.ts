import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { FIRST_ROWS } from '../../src/contract/sql.ts'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { sharedSpark } from '../servers/spark.ts'
import { jobOf, sleeping, SOON, throughRelay } from './relay.ts'

const spark = await sharedSpark()
const { cluster } = spark
afterAll(spark.stop)

function startSql() {
  const engine = start()
  async function answer(sql, tables = [], place = { cluster }) {
    const { dataset, isPartial } = await engine.api.runSql(sql, tables, 'first', place)
    const names = dataset.columns.map(({ name }) => name)
    const rows = await engine.rows({ datasetId: dataset.id, filters: [], search: '', sort: [] }, names)
    return { dataset, isPartial, names, rows: rows.map((row) => row.slice(1)) }
  }
  return { ...engine, answer }
}

test('Spark’s own SQL goes through as typed, and its values keep their types and digits', async () => {
  const { names, rows, dataset } = await startSql().answer(`-- Only Spark reads this.
    SELECT 9223372036854775807L AS a, 1.50BD AS a, "\${x}" AS text, TIMESTAMP_NTZ'2020-01-02 03:04:05.000006' AS wall,
      TIMESTAMP'2020-01-02 03:04:05+01' AS instant, array('x"', NULL, '') AS list,
      named_struct('at', TIMESTAMP_NTZ'2020-01-02 03:04:05.000006', 'none', int(NULL)) AS record, NULL AS nothing;`)
  expect(new Set(names).size).toBe(8)
  expect(rows).toEqual([
    [
      ...['9223372036854775807', '1.50', '${x}', '2020-01-02 03:04:05.000006', '2020-01-02 02:04:05+00'],
      ...['["x\\"",null,""]', '{"at":"2020-01-02T03:04:05.000006","none":null}', null],
    ],
  ])
  expect(dataset.columns.map(({ type }) => [type.kind, type.listDepth ?? 0].join(' ')).slice(0, 6)).toEqual([
    ...['integer 0', 'decimal 0', 'text 0', 'timestamp 0', 'instant 0', 'text 1'],
  ])
  expect(dataset.notices.map(({ column }) => column)).toContain('record')
})

test('only the first rows of a long result come, in its order', async () => {
  const { dataset, isPartial, rows } = await startSql().answer(
    'SELECT id FROM range(0, 300000, 1, 3) ORDER BY -id',
  )
  expect([dataset.rows.kept, isPartial, rows[0], rows[9]]).toEqual([FIRST_ROWS, true, ['299999'], ['299990']])
})

test('it may look, and may change nothing', async () => {
  const { answer } = startSql()
  expect((await answer('SHOW DATABASES')).rows).toEqual([['default']])
  const target = join(newFolder(), 'written')
  const insert = `INSERT OVERWRITE DIRECTORY '${target}' USING csv SELECT 1`
  for (const sql of [
    insert,
    `WITH t AS (SELECT 1) ${insert}`,
    `FROM range(1) ${insert}`,
    `SELECT 1; ${insert}`,
  ])
    expect(await failureOf(answer(sql))).toMatchObject({ kind: 'usage' })
  expect(existsSync(target)).toBe(false)
  const sql = 'SELECT id,\n  nope FROM range(1)'
  expect(sql.slice((await failureOf(answer(sql))).position)).toMatch(/^nope/)
})

test('it names the cluster’s datasets with their steps, and says where any other is', async () => {
  const { answer, open } = startSql()
  const path = fileOf('city,sold\nOslo,2\nRome,5\nOslo,9\n', 'sales.csv')
  await open({ path })
  await open({ path, cluster })
  const steps = [{ kind: 'compute', name: 'Twice `it`', expression: 'sold * 2' }]
  const tables = [
    { name: 'there', source: { path, cluster }, steps },
    { name: 'here', source: { path } },
  ]
  const { rows, dataset } = await answer(
    'SELECT city, sum(`Twice ``it```) FROM There GROUP BY 1 ORDER BY 1',
    tables,
  )
  expect(rows).toEqual([
    ['Oslo', '22'],
    ['Rome', '10'],
  ])
  expect(dataset.source.query.tables.map(({ name }) => name)).toEqual(['there'])
  expect((await answer('SELECT * FROM there', tables)).names).toEqual(['city', 'sold', 'Twice `it`'])
  expect((await failureOf(answer('SELECT * FROM here', tables))).message).toMatch(
    /^The table here is on this computer/,
  )
  expect((await failureOf(answer('FROM there', tables, {}))).message).toMatch(
    /^The table there is on the cluster at/,
  )
})

test('cancelling a run, or the job that makes a dataset, stops Spark’s job', async () => {
  const { api, answer } = startSql()
  const [first, second] = [crypto.randomUUID(), crypto.randomUUID()]
  const failure = failureOf(answer(sleeping(first)))
  await expect.poll(() => jobOf(spark, first), SOON).toMatchObject({ numActiveTasks: 1 })
  await api.cancelSql()
  expect(await failure).toMatchObject({ kind: 'cancelled' })
  const { job } = await api.open({
    path: '',
    query: { name: 'slow', sql: sleeping(second), tables: [], cluster },
  })
  await expect.poll(() => jobOf(spark, second), SOON).toMatchObject({ numActiveTasks: 1 })
  await api.cancel(job.id)
  for (const mark of [first, second])
    await expect.poll(() => jobOf(spark, mark), SOON).toMatchObject({ status: 'FAILED', numActiveTasks: 0 })
})

test('a connection that is lost after some rows have come publishes none of them', async () => {
  const { api, home, ended } = startSql()
  const { cluster: relayed, cut } = await throughRelay(cluster)
  const mark = crypto.randomUUID()
  const sql = `SELECT id, reflect('java.lang.Thread', 'sleep', id * 20000) AS \`${mark}\` FROM range(0, 2, 1, 2)`
  const { job } = await api.open({ path: '', query: { name: 'half', sql, tables: [], cluster: relayed } })
  const states = async () =>
    (await spark.jobs()).filter(({ description }) => description?.includes(mark)).map(({ status }) => status)
  await expect.poll(states, SOON).toEqual(['RUNNING', 'SUCCEEDED'])
  cut()
  expect((await ended(job)).failure.message).toMatch(/^The connection to Spark at .* was lost/)
  expect([await api.datasets(), readdirSync(join(home, 'datasets'))]).toEqual([[], []])
  // Spark cannot stop the part that it is fetching, and the next test needs the core.
  await expect.poll(states, SOON).not.toContain('RUNNING')
})
