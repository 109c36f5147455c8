import { execFileSync } from 'node:child_process'
import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { failureOf, fileOf, newFolder, range, read } from './helpers.ts'
import { start } from './service.ts'

const filesIn = (home) => ['datasets', 'work'].flatMap((folder) => readdirSync(join(home, folder)))
const BIG = `n,m\n${range(1_500_000, (row) => `${row},${row % 7}\n`).join('')}`

test('a dataset is there after a restart, and is read again only when its source changes', async () => {
  const path = fileOf('a,b\n1,x\n')
  const first = start()
  const { view } = await first.open(path, { columns: { a: { readAs: 'text' } } })
  await first.api.renameColumn(view.datasetId, 'b', "b's")
  await first.close()

  const { api, open, rows, home } = start(first.home)
  expect((await open(path)).job).toBeNull()
  appendFileSync(path, '02,y\n')
  expect(await api.datasets()).toMatchObject([{ sourceState: 'changed' }])
  expect((await open(path)).job).not.toBeNull()
  expect(await rows(view, ['a', "b's"])).toEqual([
    [0, '1', 'x'],
    [1, '02', 'y'],
  ])
  expect(readdirSync(join(home, 'datasets'))).toHaveLength(1)

  rmSync(path)
  expect(await api.datasets()).toMatchObject([{ sourceState: 'missing' }])
  expect(await api.count(view)).toBe(2)
  await api.removeDatasets([view.datasetId])
  expect([await api.datasets(), (await api.workspaceUsage()).bytes]).toEqual([[], 0])
})

test('a Parquet source that has changed is not served from its old description', async () => {
  const { path } = await read('a\n1\n')
  const { api, open } = start()
  const { view } = await open(path)
  appendFileSync(path, 'x')
  expect((await failureOf(api.count(view))).kind).toBe('changed')
})

describe('a job', () => {
  /** Starts reading a large file, and gives the job once it has shown its first rows. */
  async function reading() {
    const previewed = Promise.withResolvers()
    const service = start(newFolder(), (job) => job.preview && previewed.resolve(job))
    await service.api.open({ path: fileOf(BIG) })
    return { ...service, job: await previewed.promise }
  }

  test('shows its first rows, and when cancelled leaves nothing', async () => {
    const { api, job, home } = await reading()
    expect([job.preview.rows[8], job.preview.columns[1].type]).toEqual([['8', '1'], { kind: 'integer' }])
    await api.cancel(job.id)
    expect([(await api.jobs())[0].state, await api.datasets(), filesIn(home)]).toEqual(['cancelled', [], []])
  })

  test('that dies says so, and leaves nothing', async () => {
    const { children, ended, job, home } = await reading()
    children[0].kill('SIGKILL')
    expect((await ended(job)).failure).toMatchObject({
      kind: 'crashed',
      message: expect.stringContaining('SIGKILL'),
    })
    expect(filesIn(home)).toEqual([])
  })

  test('that fails leaves the dataset as it was', async () => {
    const { api, open, ended, rows } = start()
    const path = fileOf('a,b\n1,x\n')
    const { view } = await open(path)
    const { job } = await api.open({ path }, { columns: { b: { readAs: 'integer' } } })
    expect((await ended(job)).failure.misfits).toMatchObject([{ column: 'b', count: 1 }])
    expect(await rows(view, ['b'])).toEqual([[0, 'x']])
  })

  test('converts under the new names, and when cancelled leaves nothing beside the output', async () => {
    const { api, open, ended } = start()
    const { view } = await open(fileOf('a,b\n1,x\n'))
    await api.renameColumn(view.datasetId, 'a', 'id')
    const folder = newFolder()
    const output = { path: join(folder, 'out.csv'), format: 'csv', codec: 'none' }
    await api.cancel((await api.convert(view.datasetId, ['id'], output)).id)
    expect(readdirSync(folder)).toEqual([])
    expect((await ended(await api.convert(view.datasetId, ['b', 'id'], output))).conversion).toMatchObject({
      rows: { kept: 1 },
      outputBytes: 9,
    })
    expect([readdirSync(folder), readFileSync(output.path, 'utf8')]).toEqual([['out.csv'], 'b,id\nx,1\n'])
  })
})

test('the work of a process that died is cleared at the next start', async () => {
  const home = newFolder()
  const code = `const { Workspace } = await import(process.argv[1]); new Workspace(process.argv[2]).newWorkFolder()`
  execFileSync(process.execPath, [
    '-e',
    code,
    import.meta.resolve('../../src/engine/workspace/workspace.ts'),
    home,
  ])
  expect(filesIn(home)).toHaveLength(1)
  start(home)
  expect(filesIn(home)).toEqual([])
})

test('a workspace from a newer release is refused', () => {
  const home = newFolder()
  new Sqlite(join(home, 'catalog.sqlite')).pragma('user_version = 999')
  expect(() => start(home)).toThrow('newer release')
})

describe('views', () => {
  test('sort and filter reach any row, with ties in source order', async () => {
    const { api, open, rows } = start()
    const { view } = await open(fileOf(BIG))
    expect(await rows(view, ['n'], 1_499_999)).toEqual([[1_499_999, '1499999']])
    const sorted = {
      ...view,
      sort: [{ column: 'm', descending: true }],
      filters: [{ column: 'n', op: '>=', value: '10' }],
    }
    const expected = range(1_500_000)
      .slice(10)
      .sort((a, b) => (b % 7) - (a % 7))
    expect(await api.count(sorted)).toBe(expected.length)
    for (const offset of [0, 1995, 700_000, expected.length - 3]) {
      expect(await rows(sorted, ['n'], offset)).toEqual(
        expected.slice(offset, offset + 10).map((row) => [row, String(row)]),
      )
    }
    const [older, newer] = ['1', '2'].map((search) => api.count({ ...view, search }, 'lane'))
    expect((await failureOf(older)).kind).toBe('cancelled')
    expect(await newer).toBeGreaterThan(0)
  })

  test('names and values stay text', async () => {
    const { api, open, rows } = start()
    const name = `x"; DROP TABLE t; --`
    const { view } = await open(fileOf(`n,"${name.replace('"', '""')}"\n12,it's 100%\n13,ÉTÉ long\n14,\n`))
    const matching = async (change) => (await rows({ ...view, ...change }, [])).flat()
    expect(await matching({ filters: [{ column: name, op: '=', value: "it's 100%" }] })).toEqual([0])
    expect(await matching({ filters: [{ column: name, op: '!=', value: "' OR true --" }] })).toEqual([
      0, 1, 2,
    ])
    expect(await matching({ filters: [{ column: 'n', op: '=', value: '12.5' }] })).toEqual([])
    expect(await Promise.all(['%', 'été', '14'].map((search) => matching({ search })))).toEqual([
      [0],
      [1],
      [2],
    ])
    expect(await rows(view, [name], 1, 2, { maxLength: 3 })).toEqual([
      [1, 'ÉTÉ…'],
      [2, null],
    ])
    expect(
      (await failureOf(api.count({ ...view, filters: [{ column: 'n', op: '=', value: '1 OR true' }] }))).kind,
    ).toBe('usage')
  })
})

test('every sample opens whole, and says that it is synthetic', async () => {
  const { api, open } = start()
  for (const { id } of await api.samples()) await open(await api.createSample(id))
  const datasets = await api.datasets()
  expect(
    datasets.map(({ name, rows }) => [name.startsWith('synthetic'), rows.kept > 1000, rows.setAside]),
  ).toEqual(range(3, () => [true, true, 0]))
})
