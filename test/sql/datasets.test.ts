import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { CommandWorkspace } from '../../src/engine/workspace/for-command.ts'
import { parquetOf } from '../../src/engine/ingest/table.ts'
import { failureOf, fileOf, newFolder, pyarrow, range } from '../engine/helpers.ts'
import { ORDERS, withTables } from './running.ts'

const BY_CITY = 'SELECT city, sum(id) AS total FROM orders GROUP BY city ORDER BY city'

test('a result becomes a dataset that takes steps and type overrides, and is checked and converted', async () => {
  const { api, save, read, cells, viewOf, ended } = await withTables()
  const dataset = await save(BY_CITY)
  expect(dataset).toMatchObject({ name: 'Saved', sourceState: 'current', layout: { format: 'query' } })
  expect(dataset.columns[0].reason).toBe('The query gives it as VARCHAR.')
  expect(await api.count({ ...viewOf(dataset), steps: [{ kind: 'limit', rows: 1 }] })).toBe(1)
  expect((await api.open(dataset.source)).job).toBeNull()

  const path = join(newFolder(), 'out.csv')
  await ended(await api.convert(dataset.id, undefined, { path, format: 'csv', codec: 'none' }))
  expect(readFileSync(path, 'utf8')).toBe('city,total\nOslo,2\nZürich,9007199254740996\n')

  const retyped = await read(dataset.source, { columns: { total: { readAs: 'text' } } })
  expect([retyped.id, retyped.columns[1].type.kind]).toEqual([dataset.id, 'text'])
  expect(await cells(retyped)).toEqual([
    ['Oslo', '2'],
    ['Zürich', '9007199254740996'],
  ])
})

test('a LIMIT takes the first rows of a table of many row groups', async () => {
  const { save, cells } = await withTables({ numbers: `n\n${range(900_000).join('\n')}\n` })
  const dataset = await save('FROM numbers LIMIT 400000 OFFSET 100000')
  expect([await cells(dataset, 0, 1), await cells(dataset, 399_999)]).toEqual([[['100000']], [['499999']]])
})

test('it follows its tables through other queries, and outlasts them', async () => {
  const { api, save, read, table, dataset, cells, paths, ids } = await withTables()
  const inner = await save(BY_CITY)
  const outer = await save('SELECT count(*) FROM cities', [await table('cities', inner.id)], 'Outer')
  const states = async () => [(await dataset(inner.id)).sourceState, (await dataset(outer.id)).sourceState]

  writeFileSync(paths.orders, `${ORDERS}4,Rome,1\n`)
  expect(await states()).toEqual(['changed', 'changed'])
  expect(await cells(await read(outer.source))).toEqual([['3']])
  expect(await states()).toEqual(['current', 'current'])

  const options = { columns: { city: { missing: ['Rome', 'Oslo'] } } }
  await read({ path: paths.orders }, options)
  expect(await states()).toEqual(['changed', 'changed'])
  const again = await read(outer.source)
  expect([again.id, await cells(again)]).toEqual([outer.id, [['2']]])
  expect(again.source.query.tables[0].source.query.tables[0].read).toEqual(options)

  await api.removeDatasets([ids.orders])
  expect([(await states())[0], await cells(await dataset(inner.id))]).toEqual([
    'missing',
    [
      ['Zürich', '9007199254740996'],
      [null, '6'],
    ],
  ])
})

test('no output replaces the source of one of its tables', async () => {
  const { api, save, table, paths } = await withTables()
  const outer = await save('FROM cities', [await table('cities', (await save(BY_CITY)).id)], 'Outer')
  const output = { path: paths.orders, format: 'csv', codec: 'none', replace: true }
  expect((await failureOf(api.convert(outer.id, undefined, output))).message).toMatch(/never written to/)
  expect(readFileSync(paths.orders, 'utf8')).toBe(ORDERS)
})

test('its source gives the same rows in a new workspace, in the window and on the command line', async () => {
  const first = await withTables({ orders: `${ORDERS}1,2,3,4\n` })
  await first.read({ path: first.paths.orders }, { columns: { city: { missing: ['Oslo'] } } })
  await first.api.renameColumn(first.ids.orders, 'city', 'town')
  const { source, notices } = await first.save('SELECT town FROM orders')
  expect(notices[0].message).toMatch(/does not see 1 row of orders.csv/)

  const second = await withTables({})
  expect(await second.cells(await second.read(source))).toEqual([['Zürich'], [null], ['Zürich']])

  const workspace = new CommandWorkspace(newFolder())
  onTestFinished(() => workspace.clear())
  const { dataset } = await workspace.read(source, {}, new Meter())
  const table = await pyarrow('print(json.dumps(pq.read_table(sys.argv[1]).to_pydict()))', parquetOf(dataset))
  expect(table).toEqual({ town: ['Zürich', null, 'Zürich'] })
})

test('says so if the window reads a table otherwise than a recipe asks', async () => {
  const { save, table } = await withTables()
  const { notices } = await save('FROM orders', [{ ...(await table('orders')), read: { headerRows: 0 } }])
  expect(notices).toMatchObject([
    { level: 'warning', message: expect.stringMatching(/as the window reads it/) },
  ])
})

test('two commands that read one new file at once both keep their table', async () => {
  const [home, path] = [newFolder(), fileOf(ORDERS)]
  const workspaces = [new CommandWorkspace(home), new CommandWorkspace(home)]
  onTestFinished(() => workspaces.forEach((workspace) => workspace.clear()))
  const reads = await Promise.all(workspaces.map((workspace) => workspace.read({ path }, {}, new Meter())))
  expect(reads.map(({ dataset }) => existsSync(parquetOf(dataset)))).toEqual([true, true])
})
