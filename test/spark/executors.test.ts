import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { afterAll, expect, test } from 'vitest'
import { prepareKit } from '../../src/engine/cluster/ingest/prepare.ts'
import { testExecutors } from '../../src/engine/cluster/ingest/probe.ts'
import { unpacked } from '../../src/engine/cluster/ingest/wire.ts'
import { storageBucket } from '../../src/contract/cluster.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { accessOf, enginesOf, expectSameTable, leftIn, readHere, readThere } from '../cluster/executors.ts'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { ACCESS_KEY_ID, SECRET_ACCESS_KEY, startSeaweedFs } from '../servers/seaweedfs.ts'
import { startSpark } from '../servers/spark.ts'
import { syntheticFlights } from './inputs.ts'

// A cluster of its own, whose machines have a folder of kits and the keys to S3.
const kits = newFolder()
const s3 = await startSeaweedFs()
const settings = Object.entries({ ...s3.variables, SLUICE_KITS: kits }).map(([name, value]) => [
  `spark.executorEnv.${name}`,
  value,
])
const spark = await startSpark({ settings: Object.fromEntries(settings) })
afterAll(() => Promise.all([spark.stop(), s3.stop()]))

const inS3 = {
  url: spark.cluster.url,
  storage: 's3://keyed/storage',
  s3: { endpoint: s3.endpoint, credentials: { from: 'secret' } },
}

test('with storage in S3, the test says how to prepare the executors', async () => {
  const access = accessOf(inS3, { secrets: s3.secrets, buckets: [storageBucket(inS3)] })
  expect(await failureOf(testExecutors(access))).toMatchObject({
    advice: expect.stringContaining('sluice cluster prepare /opt/sluice'),
  })
  await prepareKit(kits, new Meter())
  expect(await testExecutors(access)).toContain('runs on 2 cores')
  expect(await s3.keys(s3.keyed('storage'))).toEqual([])
})

test('the command converts from S3 to S3, and no key reaches Spark', async () => {
  const home = newFolder()
  const env = { ...process.env, ...s3.variables, SLUICE_HOME: home }
  const sluice = (...args) =>
    promisify(execFile)(process.execPath, ['bin/sluice.js', ...args], { env }).catch((error) => error)
  const sources = [fileOf('a,b\n1,2\n3,4,5\n'), fileOf('a,b\nx,6\n')]
  for (const [place, path] of sources.entries())
    await s3.put(s3.keyed('in'), `${place}.csv`, readFileSync(path))
  const way = ['--endpoint', s3.endpoint]
  await sluice('cluster', 'prepare', kits)
  await sluice('cluster', 'add', 'far', inS3.url, '--storage', inS3.storage, ...way)
  await sluice('catalog', 'rule', 'add', 's3://keyed/in', '*.csv', 'all', ...way)
  const converting = [
    'convert',
    '--cluster',
    'far',
    '--store',
    's3://keyed/in',
    '--category',
    'all',
    '-o',
    's3://keyed/out/table.csv',
    ...way,
  ]
  for (const flags of [[], ['--force']]) {
    expect(await sluice(...converting, ...flags)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('Read 3 rows and wrote 2'),
    })
    const keys = await s3.keys(s3.keyed('out'))
    const { files } = JSON.parse(await s3.get(s3.keyed('out'), 'table.csv/_sluice.json'))
    expect(keys).toEqual([
      'table.csv.rejects.csv',
      'table.csv/_sluice.json',
      ...files.map((file) => `table.csv/${file}`),
    ])
    expect(await Promise.all(keys.slice(2).map((key) => s3.get(s3.keyed('out'), key).then(String)))).toEqual([
      'a,b\n1,2\n',
      'a,b\nx,6\n',
    ])
  }
  expect(await s3.keys(s3.keyed('storage/work'))).toEqual([])
  const statements = (await spark.jobs()).map(({ description }) => description).join()
  const tickets = statements.match(/(?<=,)eA[\w+/=]{80,}/g).map((ticket) => JSON.stringify(unpacked(ticket)))
  for (const key of [ACCESS_KEY_ID, SECRET_ACCESS_KEY]) expect(statements + tickets).not.toContain(key)
})

test('killing a worker in the middle changes nothing', async () => {
  const sources = await syntheticFlights([1987, 1995, 2001, 2008], 30_000)
  let killing
  const meter = new Meter(({ stage, files }) => {
    if (stage === 'Reading' && files.done < 3 && enginesOf(kits).length === 2) killing ??= spark.killWorker(0)
  })
  const there = await readThere(accessOf(spark.cluster), undefined, sources, {}, { meter })
  await killing
  expect((await spark.jobs()).some(({ numFailedTasks }) => numFailedTasks > 0)).toBe(true)
  await expectSameTable(there, await readHere(sources))
  expect(leftIn(spark.cluster.storage)).toHaveLength(1)
})
