import { once } from 'node:events'
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { sparkFiles } from '../../src/engine/cluster/session/quoting.ts'
import { openSpark } from '../../src/engine/cluster/session/session.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { parquetOf } from '../../src/engine/ingest/table.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { Workspace } from '../../src/engine/workspace/workspace.ts'
import {
  accessOf,
  cellsOf,
  endlessSources,
  enginesOf,
  expectSameTable,
  leftIn,
  readHere,
  readThere,
} from '../cluster/executors.ts'
import { failureOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { sharedSpark } from '../servers/spark.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { syntheticFlights, syntheticSites, syntheticWiki } from './inputs.ts'

const spark = await sharedSpark()
const storage = join(newFolder(), `it's \${here} [1]`)
mkdirSync(storage)
const cluster = { ...spark.cluster, storage }
const session = await openSpark(cluster, {})
afterAll(() => session.close().then(spark.stop))

async function agreed(sources, options = {}) {
  const there = await readThere(accessOf(cluster), undefined, sources, options)
  await expectSameTable(there, await readHere(sources, options))
  const { rows } = await session.run(`SELECT count(*) FROM ${sparkFiles('parquet', there.onCluster.folder)}`)
  expect(Number(rows)).toBe(there.rows.kept)
  rmSync(join(storage, 'tables'), { recursive: true })
  return there
}

describe('a cluster’s table equals the local one', () => {
  test('on synthetic sites, and both workers take tasks', async () => {
    const before = await spark.tasksByWorker()
    expect((await agreed(await syntheticSites())).onCluster.parts).toHaveLength(3)
    // Finding the cores, the check and the count give each worker no more than three.
    await vi.waitFor(async () => {
      for (const [index, tasks] of (await spark.tasksByWorker()).entries())
        expect(tasks - before[index]).toBeGreaterThan(3)
    }, 10_000)
  })

  test('on a wiki in parts', async () => {
    expect((await agreed(await syntheticWiki())).layout.dump).toMatchObject({ kind: 'mediawiki' })
  })

  test('on files that declare their types', async () => {
    const sources = []
    for (const [place, { path }] of (await syntheticFlights([1987, 2008], 500)).entries()) {
      const format = ['avro', 'orc'][place]
      const output = { path: `${path}.${format}`, format, codec: 'zstd' }
      await convert({ version: 1, sources: [{ path }], read: {}, output }, newFolder(), new Meter())
      sources.push({ path: output.path })
    }
    await agreed(sources)
  })

  test.skipIf(noSharedData).each(['Posts', 'Users'])('on the real sites’ %s', async (table) => {
    const member = `${table}.xml`
    const archives = ['beer', 'chess.meta'].map((site) =>
      sharedData(`stackexchange/7z/${site}.stackexchange.com.7z`),
    )
    const sources = [
      ...archives.map((path) => ({ path, member })),
      { path: sharedData('stackexchange/conlang.meta-2020', member) },
    ]
    await agreed(sources, { fileColumn: true })
  })

  test.skipIf(noSharedData)('on one member of a real archive', async () => {
    await agreed([{ path: sharedData('stackexchange/7z/beer.stackexchange.com.7z'), member: 'Comments.xml' }])
  })

  test.skipIf(noSharedData)('on the real flights', async () => {
    await agreed(
      ['1987', '2001', '20040325', '2008'].map((name) => ({ path: sharedData(`airline/${name}.csv`) })),
    )
  })
})

test('a category is opened, converted, read again once it has changed, and cleared away', async () => {
  const store = newFolder()
  const [{ path: oldest }] = await syntheticFlights([1987, 2001, 2008], 2000, store)
  appendFileSync(oldest, `${'9,'.repeat(40)}\n`)
  const progress = []
  const { api, home, open, ended } = start(undefined, (job) => job.progress && progress.push(job.progress))
  await api.addStore(store)
  await api.setRules(store, [{ glob: '*.csv', category: 'flights' }])
  const source = { path: store, category: { name: 'flights' } }
  const [there, here] = [
    (await open({ ...source, cluster })).view.datasetId,
    (await open(source)).view.datasetId,
  ]
  expect(progress).toContainEqual(
    expect.objectContaining({ stage: 'Reading', files: { done: expect.any(Number), all: 3 } }),
  )
  const workspace = new Workspace(home)
  await expectSameTable(workspace.get(there), workspace.get(here))

  async function converted(id, name, settings, steps = []) {
    const names =
      steps.length > 0 ? ['Year', 'Origin', 'DepDelay'] : workspace.get(id).columns.map(({ name }) => name)
    const output = { path: join(newFolder(), name), format: 'orc', codec: 'zstd', ...settings }
    const { state, failure, conversion } = await ended(await api.convert(id, names, output, steps))
    expect({ state, failure }).toEqual({ state: 'done', failure: null })
    const { path, parts, rows, rowsWritten, rejectsPath } = conversion
    const files = parts
      ? readdirSync(path)
          .slice(1)
          .map((file) => join(path, file))
      : [path]
    const table = await readHere(files.map((file) => ({ path: file })))
    return {
      rows,
      rowsWritten,
      rejects: readFileSync(rejectsPath, 'utf8'),
      cells: await cellsOf(parquetOf(table), table),
    }
  }
  expect(await converted(there, 'parts', {})).toEqual(await converted(here, 'whole.orc', {}))
  const steps = [{ kind: 'filter', conditions: [{ column: 'DepDelay', op: '>', value: '10' }] }]
  const sorted = { sort: [{ column: 'Origin', descending: true }] }
  const shaped = await converted(there, 'parts', sorted, steps)
  expect(shaped).toEqual(await converted(here, 'whole.orc', sorted, steps))
  expect(shaped.rowsWritten).toBeGreaterThan(100)

  const [earlier] = leftIn(storage)
  rmSync(oldest)
  await open({ ...source, cluster })
  expect(workspace.get(there).rows).toEqual({ read: 4000, kept: 4000, setAside: 0 })
  expect(existsSync(join(storage, earlier))).toBe(false)
  await api.removeDatasets([there])
  expect(leftIn(storage)).toEqual([])
  workspace.close()
})

async function expectAllEnded() {
  const isBusy = async () =>
    (await spark.jobs()).some(
      ({ status, description }) =>
        status === 'RUNNING' && description?.includes(Buffer.from(storage).toString('base64').slice(0, 32)),
    )
  await vi.waitUntil(async () => enginesOf(storage).length === 0 && !(await isBusy()), {
    timeout: 60_000,
    interval: 250,
  })
  await vi.waitFor(() => expect(leftIn(storage)).toEqual([]), 10_000)
}

test.each(['cancelled', 'failed'])('a job that is %s stops its tasks, and leaves nothing', async (state) => {
  const reading = Promise.withResolvers()
  const { api, children, ended } = start(undefined, (job) => job.progress?.rows > 0 && reading.resolve())
  const [{ path }, { path: part }] = endlessSources()
  const { job } = await api.open({ path, parts: [part], cluster })
  await reading.promise
  expect(enginesOf(storage)).not.toEqual([])
  if (state === 'cancelled') await api.cancel(job.id)
  else children[0].kill('SIGKILL')
  expect(await ended(job)).toMatchObject({ state })
  await expectAllEnded()
  expect(await api.datasets()).toEqual([])
})

test('a lost connection is said so, and leaves nothing', async () => {
  const sockets = []
  const relay = createServer((near) => {
    const far = connect(Number(new URL(cluster.url).port), '127.0.0.1')
    for (const socket of [near, far]) sockets.push(socket.on('error', () => {}))
    near.pipe(far).pipe(near)
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  const access = accessOf({ storage, url: `spark://test@127.0.0.1:${relay.address().port}` })
  const meter = new Meter(({ rows }) => rows > 0 && sockets.forEach((socket) => socket.destroy()))
  const failure = await failureOf(readThere(access, undefined, endlessSources(), {}, { meter }))
  relay.close()
  expect(failure.message).toMatch(/^The connection to Spark at .* was lost/)
  await expectAllEnded()
})
