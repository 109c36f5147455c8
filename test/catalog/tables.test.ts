import { readFileSync, renameSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { failureOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { put, storeOf } from './stores.ts'

/** The folders' names are in the other order than the dates. */
async function feed() {
  const store = storeOf({
    'z/a_20140901.csv': 'id,n\n1,10\n',
    'y/a_20140902.csv': 'n,id\n20,2\n',
    'b.csv': 'x\n',
  })
  const service = start()
  await service.api.addStore(store)
  await service.api.setRules(store, [{ glob: 'a_*', category: 'a' }])
  const source = (range = {}) => ({ path: store, category: { name: 'a', ...range } })
  const states = () =>
    Object.fromEntries(service.heard.datasets.at(-1).map(({ name, sourceState }) => [name, sourceState]))
  return { ...service, store, source, states, name: { store, category: 'a' } }
}

test('a category is read by date, and again only when its range has changed', async () => {
  const { api, open, rows, store, source, states } = await feed()
  const { view } = await open(source())
  await open(source({ to: '2014-09-01' }))
  expect(await rows(view, ['id', 'n'])).toEqual([
    [0, '1', '10'],
    [1, '2', '20'],
  ])
  expect((await open(source())).job).toBeNull()
  await api.renameColumn(view.datasetId, 'n', 'amount')

  put(store, 'a_20140903.csv', 'id,n\n3,30\n')
  await api.scanStore(store)
  expect(states()).toEqual({ a: 'changed', 'a, up to 2014-09-01': 'current' })
  put(store, 'a_20140904.csv', 'id,n\n4,40\n')
  expect((await open(source())).view).toEqual(view)
  expect((await rows(view, ['amount'])).map(([, amount]) => amount)).toEqual(['10', '20', '30', '40'])
  expect(states().a).toBe('current')

  await api.setRules(store, [{ glob: 'a_*', category: 'a', datePattern: 'YYYYMM' }])
  expect(states().a).toBe('changed')
  await api.setRules(store, [])
  expect(states().a).toBe('changed')
})

test('options that read well become the settings, which new files and ranges inherit', async () => {
  const { api, open, ended, rows, source, states, name } = await feed()
  const read = { fileColumn: true, fileDateColumn: true, columns: { id: { readAs: 'text' } } }
  await api.setCategorySettings(name, { read: {}, dateColumn: 'day' })
  await open(source(), read)
  const { job } = await api.open(source(), { columns: { id: { readAs: 'date' } } })
  expect((await ended(job)).failure.kind).toBe('misfit')
  expect([(await api.category(name)).settings, states().a]).toEqual([{ read, dateColumn: 'day' }, 'current'])

  const { view } = await open(source({ from: '2014-09-02' }))
  expect(await rows(view, ['source_file', 'file_date'])).toEqual([[0, 'y/a_20140902.csv', '2014-09-02']])
  await api.setCategorySettings(name, { read: {} })
  expect(Object.values(states())).toEqual(['changed', 'changed'])
})

test('the table of an offline or removed store still opens, and nothing else does', async () => {
  const { api, open, store, source, states } = await feed()
  const { view } = await open(source())
  renameSync(store, `${store}-away`)
  expect([(await open(source())).job, states().a, await api.count(view)]).toEqual([null, 'missing', 2])
  expect((await failureOf(api.open(source({ from: '2014' })))).message).toContain('is offline')
  renameSync(`${store}-away`, store)
  await api.removeStore(store)
  expect([(await open(source())).job, states().a]).toEqual([null, 'missing'])
})

test.each([
  [{ from: '2015' }, 'a has no files from 2015. Its files run from 2014-09-01 to 2014-09-02.'],
  [{ from: '2014-09-31' }, 'is not a date'],
  [{ from: '2014-09-02', to: '2014-09-01' }, 'before it starts'],
  [{ name: 'c' }, 'has no category c. It has a, default.'],
  [{ name: 'ignore' }, 'are in no table'],
])('%j is refused', async (range, words) => {
  const { api, source } = await feed()
  const { message, advice } = await failureOf(api.open(source(range)))
  expect(`${message} ${advice}`).toContain(words)
})

test('a range says that it leaves out files with no date', async () => {
  const { api, open, store, source } = await feed()
  put(store, 'a_old.csv', 'id,n\n0,0\n')
  const { view } = await open(source({ from: '2014' }))
  const [{ notices }] = await api.datasets()
  expect([await api.count(view), notices[0].message]).toEqual([
    2,
    'The range leaves out 1 file without a date.',
  ])
})

test('a category converts, but never over one of its files', async () => {
  const { api, open, ended, store, source } = await feed()
  const { view } = await open(source({ to: '2014-09-01' }))
  const convert = (path) =>
    api.convert(view.datasetId, ['n'], { path, format: 'csv', codec: 'none', replace: true })
  const out = join(newFolder(), 'out.csv')
  expect([(await ended(await convert(out))).state, readFileSync(out, 'utf8')]).toEqual(['done', 'n\n10\n'])
  expect((await failureOf(convert(join(store, 'y/a_20140902.csv')))).message).toContain('never written to')
  await api.removeStore(store)
  expect((await failureOf(convert(join(store, 'z/a_20140901.csv')))).message).toContain('never written to')
})

test('a category of one Parquet file can be queried', async () => {
  const { api, open, ended, store, source } = await feed()
  const { view } = await open(source())
  const path = join(store, 'p_2014.parquet')
  await ended(await api.convert(view.datasetId, ['n'], { path, format: 'parquet', codec: 'zstd' }))
  await api.setRules(store, [{ glob: '*.parquet', category: 'p' }])
  expect(await api.count((await open(source({ name: 'p' }))).view)).toBe(2)
})

test('a job that cannot fit on the disk is refused before it starts', async () => {
  const { api, store, source } = await feed()
  // A sparse file takes no room.
  truncateSync(join(store, 'z/a_20140901.csv'), 15 * 2 ** 40)
  expect(await failureOf(api.open(source()))).toMatchObject({
    kind: 'disk',
    message: expect.stringContaining('TB'),
  })
  expect(await api.jobs()).toEqual([])
})

test('a category is probed and sized, and takes a column spec', async () => {
  const { api, name } = await feed()
  expect((await api.probeCategory(name)).columns.map(({ name }) => name)).toEqual(['id', 'n'])
  expect((await api.readColumnSpec(name, 'S:id f:n')).read.columns).toMatchObject({ id: { readAs: 'text' } })
  const [older, newer] = [
    failureOf(api.estimate(name, {}, true)),
    api.estimate(name, { to: '2014-09-01' }, true),
  ]
  expect((await older).kind).toBe('cancelled')
  expect(await newer).toMatchObject({ files: 1, packedBytes: 10, unpacked: { bytes: 10, isExact: true } })
})
