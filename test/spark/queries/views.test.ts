// The window's calls, on a dataset that the executors have read and on the same one here.
import { once } from 'node:events'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Relation } from '../../../src/engine/query/relation.ts'
import { between, ROW } from '../../../src/engine/query/sql.ts'
import { profileByQuery } from '../../../src/engine/profile/from-query.ts'
import { awkwardTable, tableOfQuery } from '../../dialect/awkward.ts'
import { failureOf, newFolder, range } from '../../engine/helpers.ts'
import { start } from '../../engine/service.ts'
import { expectSame } from '../../reports/compare.ts'
import { cluster, database, isClose, onCluster, spark } from './cluster.ts'

async function expectSameProfiles(local, columns) {
  const relations = [new Relation(local), new Relation(await onCluster(local))]
  const profiles = columns.map(async (name) => {
    const [expected, actual] = await Promise.all(
      relations.map((relation) => profileByQuery(database, relation.from, null, relation.column(name))),
    )
    const isFloat = relations[0].column(name).type.kind === 'float'
    expectSame(
      { [name]: isFloat && isClose(actual.sum, expected.sum) ? { ...actual, sum: expected.sum } : actual },
      { [name]: expected },
    )
  })
  await Promise.all(profiles)
}

test('profiles of awkward values are the local ones', async () => {
  await expectSameProfiles(await awkwardTable(), ['u', 'd', 'f', 'wide', 's', 'day', 'ns', 'tags', 'nothing'])
})

test('so are those of so many values that they come back summed up', async () => {
  const table = await tableOfQuery(`
    SELECT 9007199254740993 + id * id % 100003 AS whole, (id * 7919 % 9001 / 100)::DECIMAL(9, 2) AS amount,
      CASE WHEN id % 97 > 0 THEN exp(id % 7001 / 500) - 9 END AS float, CASE id % 50 WHEN 0 THEN 'nan' WHEN 1 THEN 'inf' WHEN 2 THEN '-inf' ELSE id / 3 END AS odd,
      make_timestamp(id * 3600000001 - 1e13::BIGINT) AS time FROM range(12000) AS ids(id)`)
  await expectSameProfiles(table, ['whole', 'amount', 'float', 'odd', 'time'])
})

test('rows keep their positions among many parts, and a part that has gone is missed', async () => {
  const local = await tableOfQuery('SELECT id AS _metadata FROM range(100) AS ids(id)')
  const remote = await onCluster(local, 20)
  for (const where of ['true', between(33, 9), `${ROW} IN (0, 54, 99)`]) {
    const query = (table) => `SELECT ${ROW}, c0 FROM ${new Relation(table).from} WHERE ${where} ORDER BY 1`
    expect(await database.rows(query(remote))).toEqual(await database.rows(query(local)))
  }
  const torn = await onCluster(local, 2)
  rmSync(join(torn.onCluster.folder.replace('file:', ''), torn.onCluster.parts[0].name))
  expect((await failureOf(database.rows(`FROM ${new Relation(torn).from}`))).message).toMatch(
    /should hold 100 rows, and holds 50/,
  )
})

test('a lost connection is an error, and the next query makes a new one', async () => {
  const { hostname, port } = new URL(cluster.url)
  const sockets = []
  const relay = createServer((near) => {
    const far = connect(Number(port), hostname)
    sockets.push(
      near.on('error', () => {}),
      far.on('error', () => {}),
    )
    near.pipe(far).pipe(near)
  })
  const cut = () => sockets.forEach((socket) => socket.destroy())
  onTestFinished(() => (cut(), void relay.close()))
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  const url = cluster.url.replace(`:${port}`, `:${relay.address().port}`)
  const table = await onCluster(await tableOfQuery('FROM range(5)'), 1, { ...cluster, url })
  const sum = () => database.rows(`SELECT sum(c0) FROM ${new Relation(table).from}`)
  expect(await sum()).toEqual([[10n]])
  cut()
  expect((await failureOf(sum())).message).toMatch(/^The connection to Spark at .* was lost/)
  expect(await sum()).toEqual([[10n]])
})

test('all values of a column are the local ones, by the page and exported', async () => {
  const path = join(newFolder(), 'synthetic.csv')
  writeFileSync(
    path,
    ['id,kind', ...range(6000, (id) => `${id % 2500},${['é', 'É', 'b', ''][(id % 7) % 4]}`)].join('\n'),
  )
  const { api, open, close } = start()
  onTestFinished(close)
  const views = [(await open({ path, cluster })).view, (await open(path)).view]
  for (const [column, search, offset, count] of [
    ['id', '', 2400, 100],
    ['kind', 'é', 0, 2],
  ]) {
    const [remote, local] = await Promise.all(
      views.map(async (view) => {
        const query = { view, column, search, by: 'count', descending: true }
        const output = join(newFolder(), 'values.csv')
        await api.exportFrequencies(query, { path: output })
        return [await api.frequencies(query, { offset, limit: 100 }), readFileSync(output, 'utf8')]
      }),
    )
    expect(remote).toEqual(local)
    expect(local[0].items).toHaveLength(count)
  }
})

const kept = () =>
  readdirSync(cluster.storage, { recursive: true }).filter((path) => /_kept\/[^/]+$/.test(path))

test('pages, charts and models are the local ones; a slow query is a job; what was kept is cleared', async () => {
  const path = join(newFolder(), 'synthetic.csv')
  const line = (id) =>
    `${id},${'ABCDÉ'[id % 5]}${id % 3},${id % 11 ? Math.sin(id) * 50 + id / 900 : ''},${new Date(id * 4e6).toISOString()}`
  writeFileSync(path, ['id,kind,size,at', ...range(24_000, line)].join('\n'))
  const { api, open, rows, close } = start()
  const [local, remote] = [(await open(path)).view, (await open({ path, cluster })).view]
  const same = async (ask, margin = 0) =>
    expectSame(...(await Promise.all([ask(remote), ask(local)])), margin)
  const narrowed = {
    filters: [{ column: 'size', op: '>', value: '-20' }],
    search: 'é',
    sort: [{ column: 'kind', descending: true }],
  }
  const columns = ['id', 'kind', 'size', 'at']
  const charts = [
    { kind: 'histogram', x: { column: 'size' }, color: 'kind' },
    { kind: 'line', x: { column: 'at' }, measure: { of: 'median', column: 'id' } },
  ]
  await Promise.all([
    same((view) => rows(view, columns, 23_995)),
    same((view) => api.count({ ...view, ...narrowed })),
    ...[0, 2500].map((offset) => same((view) => rows({ ...view, ...narrowed }, columns, offset))),
    same((view) => api.profile({ ...view, ...narrowed }, 'kind')),
    ...charts.map((spec) => same((view) => api.chart(view, spec))),
    same(
      (view) => api.regress(view, { response: 'size', predictors: [{ column: 'at' }, { column: 'kind' }] }),
      1e-7,
    ),
  ])

  const endless = {
    ...remote,
    steps: [
      {
        kind: 'filter',
        conditions: [],
        expression: "len(regexp_replace(repeat(kind, 300000 + id), '.', 'x', 'g')) = 0",
      },
    ],
  }
  const isBusy = async () =>
    (await spark.jobs()).some(
      ({ status, description }) => status === 'RUNNING' && description?.includes('300000'),
    )
  const waiting = { timeout: 120_000, interval: 200 }
  for (const [stop, kind] of [
    [() => api.cancelLane('slow'), 'cancelled'],
    [(job) => api.cancel(job.id), 'usage'],
  ]) {
    const failure = failureOf(api.count(endless, 'slow'))
    const job = await vi.waitUntil(
      async () => (await api.jobs()).find(({ state }) => state === 'running'),
      waiting,
    )
    expect(job).toMatchObject({ kind: 'query', title: 'synthetic.csv' })
    await vi.waitUntil(isBusy, waiting)
    await stop(job)
    expect(await failure).toMatchObject({ kind })
    await vi.waitUntil(async () => !(await isBusy()), waiting)
  }

  expect(kept()).toHaveLength(1)
  await close()
  expect(kept()).toEqual([])
})
