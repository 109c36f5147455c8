import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { tableFromIPC } from 'apache-arrow'
import { expect, test } from 'vitest'
import { sparkPathOf } from '../../../src/engine/cluster/table.ts'
import { Meter } from '../../../src/engine/jobs/meter.ts'
import { Pager } from '../../../src/engine/query/pager.ts'
import { readParquet } from '../../../src/engine/query/sql.ts'
import { Shaper } from '../../../src/engine/steps/shaper.ts'
import { awkwardTable, tableOfQuery } from '../../dialect/awkward.ts'
import { STEP_CASES } from '../../dialect/step-cases.ts'
import { failureOf, newFolder, readSources } from '../../engine/helpers.ts'
import { cluster, clusters, database, onCluster } from './cluster.ts'

const folder = newFolder()
const other = {}
const shaper = await Shaper.open(
  folder,
  1000,
  ({ source }) => (other[source.path] ??= readSources([source])),
  clusters,
)
const pager = new Pager(shaper.database, folder)
const local = await awkwardTable()
const remote = await onCluster(local)

async function shown(table, steps) {
  const { relation } = await shaper.result({ table, steps })
  const { columns } = relation.rows
  const view = { datasetId: '', filters: [], search: '', sort: [] }
  const page = await pager.rows(relation, {
    view,
    columns: columns.map(({ name }) => name),
    offset: 0,
    limit: 1000,
  })
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    rows: tableFromIPC(page)
      .toArray()
      .map((row) => row.toArray().slice(1)),
    facts: await shaper.facts(table, steps),
  }
}

test.concurrent.for(Object.keys(STEP_CASES))(
  'steps give the local rows, in their order: %s',
  async (name) => {
    const expected = await shown(local, STEP_CASES[name])
    expect(expected.rows.length).toBeGreaterThan(3)
    expect(await shown(remote, STEP_CASES[name])).toEqual(expected)
  },
)

test('a table of no rows takes steps too', async () => {
  const none = await tableOfQuery('SELECT 1 AS n WHERE false')
  const steps = [{ kind: 'group', by: ['n'], measures: [{ of: 'count', name: 'rows' }] }]
  expect(await shown(await onCluster(none, 1), steps)).toEqual(await shown(none, steps))
})

test('a result is written as parts in its order, with the local notices and code tables', async () => {
  const steps = [
    { kind: 'choose', columns: ['id', 't', 'ts', 'z', 'day', 'm'] },
    { kind: 'rename', names: [{ column: 'm', name: 'a.`m`' }] },
    { kind: 'missing', columns: ['t'], values: [''] },
    { kind: 'recode', columns: ['t'] },
    { kind: 'sort', by: [{ column: 'ts', descending: true }] },
  ]
  const place = join(cluster.storage, 'written')
  const expected = await shaper.write(local, steps, new Meter())
  const { parts, ...actual } = await shaper.writeOnCluster(remote, steps, sparkPathOf(place), new Meter())
  const contents = (paths) => database.result(`FROM ${readParquet(paths)}`)
  expect(await contents(parts.parts.map(({ name }) => join(place, name)))).toEqual(
    await contents(expected.table.inPlace),
  )
  expect(await contents(actual.codeTables[0].table.inPlace)).toEqual(
    await contents(expected.codeTables[0].table.inPlace),
  )
  expect([actual.notices, actual.table.rows]).toEqual([expected.notices, expected.table.rows])
})

test('a value that fails is laid at its step, and nothing is left of the result', async () => {
  const steps = [
    { kind: 'choose', columns: ['s'] },
    { kind: 'compute', name: 'n', expression: 's::INTEGER' },
  ]
  const place = join(cluster.storage, 'failed')
  expect(
    await failureOf(shaper.writeOnCluster(remote, steps, sparkPathOf(place), new Meter())),
  ).toMatchObject({
    message: expect.stringMatching(/^Step 2 \(Computed column\): “.*” cannot be read as INTEGER/s),
  })
  expect(existsSync(place)).toBe(false)
})
