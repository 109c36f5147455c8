import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { outputPaths } from '../../src/engine/export/batch-names.ts'
import { fileOf, newFolder, range } from './helpers.ts'
import { start } from './service.ts'

const settings = { format: 'csv', codec: 'none' }
const inputOf = (path, member?) => ({ source: { path, member } })

test('names cannot collide, on any drive or with a listing', () => {
  const sources = [
    { path: '/in/a.csv' },
    { path: '/in/A.json.gz' },
    { path: '/in/a_2.orc' },
    { path: '/in/beer.7z', member: 'Posts.xml' },
    { path: '/in/wine.7z', member: 'Posts.xml' },
    { path: '/in/x.zip', member: '../../up.csv' },
    { path: '/in/x.zip', member: '..' },
    { path: '/in/a.csv.rejects.csv' },
    { path: '/in/x.zip', member: 'é'.repeat(300) },
  ]
  expect(outputPaths(sources, '/out', settings)).toEqual(
    ['a', 'A_3', 'a_2', 'beer_Posts', 'wine_Posts', 'up', '_', 'a.csv_rejects', 'é'.repeat(100)].map(
      (stem) => `/out/${stem}.csv`,
    ),
  )
})

test('files, members and datasets each get an output, whatever becomes of the others', async () => {
  const { api, open, ended } = start()
  const folder = newFolder()
  const { view } = await open(fileOf('a\n1\n', 'stored.tsv'))
  await api.renameColumn(view.datasetId, 'a', 'renamed')
  const inner = fileOf('{"m":1}\n', 'member.jsonl')
  execFileSync('zip', ['-q', 'z.zip', basename(inner)], { cwd: dirname(inner) })
  writeFileSync(join(folder, 'taken.csv'), 'precious')
  const inputs = [
    inputOf(fileOf('Obj\x01 is all', 'bad.avro')),
    inputOf(fileOf('a,b\n1,2\n3,4\n5,6,7\n', 'ragged.txt')),
    inputOf(fileOf('a\n1\n', 'taken.txt')),
    inputOf(join(dirname(inner), 'z.zip'), 'member.jsonl'),
    { datasetId: view.datasetId },
  ]
  const job = await ended(await api.convertEach({ inputs, settings, folder }))
  expect(job).toMatchObject({
    state: 'done',
    batch: { counts: { done: 3, failed: 2, waiting: 0 }, warned: 1 },
  })
  expect((await api.batchItems(job.id)).map(({ state, failure }) => failure?.kind ?? state)).toEqual([
    'damaged',
    'done',
    'exists',
    'done',
    'done',
  ])
  expect(readdirSync(folder)).toEqual([
    'member.csv',
    'ragged.csv',
    'ragged.csv.rejects.csv',
    'stored.csv',
    'taken.csv',
  ])
  expect(['stored', 'taken'].map((stem) => readFileSync(join(folder, `${stem}.csv`), 'utf8'))).toEqual([
    'renamed\n1\n',
    'precious',
  ])
  expect(await api.datasets()).toHaveLength(1)
})

test('one input’s output never replaces another input', async () => {
  const { api, ended } = start()
  const first = fileOf('{"a":1}\n', 'a.jsonl')
  const [folder, second] = [dirname(first), join(dirname(first), 'a.csv')]
  writeFileSync(second, 'b\n2\n')
  const job = await ended(
    await api.convertEach({ inputs: [inputOf(first), inputOf(second)], settings, folder, replace: true }),
  )
  expect((await api.batchItems(job.id))[0].failure.message).toContain('is the source')
  expect(readFileSync(second, 'utf8')).toBe('b\n2\n')
})

test('cancelling one input spares the rest, and cancelling all keeps what is done', async () => {
  const { api, ended } = start()
  const folder = newFolder()
  const inputs = range(6, (place) => inputOf(fileOf('a\n1\n', `${place}.txt`)))
  const { id } = await api.convertEach({ inputs, settings, folder })
  await Promise.all([api.cancelBatchItem(id, 1), api.cancelBatchItem(id, 0)])
  await vi.waitUntil(async () => (await api.batchItems(id))[2].state === 'done', {
    timeout: 60_000,
    interval: 5,
  })
  await api.cancel(id)
  expect((await ended({ id })).state).toBe('cancelled')
  expect((await api.batchItems(id)).map(({ state }) => state)).toEqual(
    range(6, (place) => (place === 2 ? 'done' : 'cancelled')),
  )
  expect(readdirSync(folder)).toEqual(['2.csv'])
})

test('a plan tells of caveats and refusals, and writes nothing', async () => {
  const { api, open } = start()
  const { view } = await open(fileOf('{"at":"2021-03-04T05:06:07Z","s":{"x":1}}\n'))
  const plan = (more) => api.planConversion(view.datasetId, ['at', 's'], { ...settings, ...more })
  expect((await plan({ format: 'xlsx', codec: 'deflate' })).caveats).toContainEqual(
    expect.objectContaining({ column: 'at', level: 'lossy' }),
  )
  expect(await plan({ flat: true })).toMatchObject({
    hasStructs: true,
    fields: [{ name: 'at' }, { name: 's_x' }],
  })
  expect((await plan({ format: 'parquet', partitionBy: ['s'] })).refusal.message).toContain('s holds nested')
})

test('a cancelled comparison leaves nothing in the workspace', async () => {
  const { api, open, ended, home } = start()
  const { view } = await open(fileOf(`a\n${range(50_000).join('\n')}\n`))
  const before = readdirSync(join(home, 'work'))
  const { id } = await api.compareFormats(view.datasetId, { choices: range(50, () => settings) })
  await vi.waitUntil(async () => (await api.jobs()).find((job) => job.id === id).progress, {
    timeout: 60_000,
  })
  await api.cancel(id)
  expect([(await ended({ id })).state, readdirSync(join(home, 'work'))]).toEqual(['cancelled', before])
})
