import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { toFailure } from '../../src/contract/errors.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { stagingFolder } from '../../src/engine/export/destination.ts'
import { ingest } from '../../src/engine/ingest/ingest.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { Database } from '../../src/engine/query/database.ts'
import { inlinePool } from '../../src/engine/threads/pool.ts'
import { ScratchFolders } from '../../src/engine/workspace/scratch.ts'
import { failureOf, fileOf, newFolder, range } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { faultsOfOutput, ledger } from './ledgers.ts'
import { cannotMount, smallDisk } from './small-disk.ts'

const FULL = { kind: 'disk', message: expect.stringContaining('The disk is full') }
const failing = (promise) => promise.then(() => 'It should have failed.', toFailure)

function mounted(megabytes) {
  const disk = smallDisk(megabytes)
  onTestFinished(disk.unmount)
  return disk
}

describe.skipIf(cannotMount)('on a full disk (needs the right to mount a tmpfs)', () => {
  const big = fileOf(ledger(20_000, 1).text)

  test.each([
    ['csv', 'none'],
    ['csv', 'gzip'],
    ['jsonl', 'none'],
    ['parquet', 'zstd'],
    ['parquet', 'snappy', ['part']],
    ['avro', 'none'],
    ['orc', 'none'],
    ['arrow', 'none'],
    ['xlsx', 'deflate'],
  ])('%s (%s) fails in those words, and the old output stays', async (format, codec, partitionBy?) => {
    const [disk, folder] = [mounted(1), newFolder()]
    const { table } = await ingest({
      sources: [{ path: big }],
      options: {},
      folder,
      meter: new Meter(),
      countValues: false,
    })
    const output = { path: join(disk.path, 'out'), format, codec, partitionBy, replace: true }
    writeFileSync(output.path, 'old')
    disk.fillUpTo(40_000)
    const write = (staging) =>
      convert({ version: 1, sources: [], read: {}, output }, staging, new Meter(), { ...table, folder })
    expect(await failing(new ScratchFolders(newFolder()).within(write, stagingFolder(output)))).toMatchObject(
      FULL,
    )
    expect([readdirSync(disk.path).sort(), readFileSync(output.path, 'utf8')]).toEqual([
      ['filler', 'out'],
      'old',
    ])
  })

  test('a query that spills fails, and the next one works', async () => {
    const database = await Database.open(join(mounted(1).path, 'spill'), 40)
    await database.rows('SET threads = 1')
    const sql =
      'SELECT max(n) FROM (SELECT row_number() OVER (ORDER BY hash(range)) AS n FROM range(6000000))'
    expect(await failureOf(database.rows(sql))).toMatchObject(FULL)
    expect(await database.rows('SELECT 1')).toEqual([[1]])
    database.close()
  })

  test('a read of many files goes on once there is room', async () => {
    const disk = mounted(16)
    const folder = newFolder()
    const sources = range(6, (place) => ({ path: join(folder, `${place}.csv`) }))
    for (const [place, { path }] of sources.entries()) writeFileSync(path, ledger(28_000, place, place).text)
    const scratch = new ScratchFolders(disk.path)
    const job = {
      sources,
      options: {},
      countValues: false,
      keepIn: disk.path,
      donors: [],
      pool: inlinePool,
      meter: new Meter(),
    }
    const read = () => scratch.within((own) => ingest({ ...job, folder: own }))
    disk.fillUpTo(700_000)
    expect(await failing(read())).toMatchObject(FULL)
    disk.free()
    expect((await read()).table).toMatchObject({
      rows: { kept: 6 * 28_000, setAside: 3 },
      notices: expect.arrayContaining([expect.objectContaining({ isResumed: true })]),
    })
  })

  test('the workspace refuses a read and a document, still opens, and lets a dataset be removed', async () => {
    const disk = mounted(12)
    const home = join(disk.path, 'home')
    const first = start(home)
    const { view } = await first.open(fileOf('a\n1\n2\n'))
    disk.fillUpTo()
    expect((await first.ended((await first.api.open({ path: big })).job)).failure).toMatchObject(FULL)
    const document = { id: 'long', name: 'long', sql: 'x'.repeat(5e6) }
    expect(await failing(first.api.saveDocument('query', document))).toMatchObject(FULL)
    await first.close()
    disk.free()
    await start(home).close()
    disk.fillUpTo()

    const { api, open, rows } = start(home)
    expect((await api.datasets()).map(({ id }) => id)).toEqual([view.datasetId])
    expect(await rows(view, ['a'])).toEqual([
      [0, '1'],
      [1, '2'],
    ])
    disk.fillUpTo(200_000)
    await api.removeDatasets([view.datasetId])
    expect([await api.datasets(), await api.documents('query')]).toEqual([[], []])
    disk.free()
    await open(big)
  })

  test('a batch goes on once there is room', async () => {
    const { api, ended } = start()
    const disk = mounted(2)
    const ledgers = [ledger(100, 1), ledger(10_000, 3)]
    const inputs = ledgers.map(({ text }, place) => ({ source: { path: fileOf(text, `${place}.txt`) } }))
    disk.fillUpTo(100_000)
    const { batch } = await ended(
      await api.convertEach({ inputs, settings: { format: 'csv', codec: 'none' }, folder: disk.path }),
    )
    expect(batch.counts).toMatchObject({ done: 1, failed: 1 })
    disk.free()
    const again = await ended(await api.convertEach(batch.resumable))
    expect([again.batch.counts.done, again.batch.takenOver, again.batch.resumable]).toEqual([2, 1, undefined])
    expect(ledgers.flatMap((each, place) => faultsOfOutput(join(disk.path, `${place}.csv`), [each]))).toEqual(
      [],
    )
  })
})
