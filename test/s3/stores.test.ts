import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { bucketSecrets } from '../../src/contract/feeds/bucket.ts'
import { atOnce } from '../../src/engine/jobs/at-once.ts'
import { newFolder, range } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { python } from '../python.ts'
import { ACCESS_KEY_ID, SECRET_ACCESS_KEY, startSeaweedFs } from '../servers/seaweedfs.ts'
import { listing, relay, standIn } from './stand-in.ts'

vi.setConfig({ testTimeout: 120_000 })
let s3
beforeAll(async () => void (s3 = await startSeaweedFs()), 600_000)
afterAll(() => s3?.stop())

/** The engine, with a store of these objects that it reaches through a relay. */
async function storeOf(objects, before?) {
  const prefix = crypto.randomUUID()
  const put = (key, body) => s3.put(s3.keyed(prefix), key, body)
  await atOnce(Object.entries(objects), 8, undefined, ([key, body]) => put(key, body))
  const { endpoint, requests, close } = await relay(s3, before)
  const bucket = { ...s3.keyed(prefix), endpoint }
  const engine = start()
  const { api } = engine
  for (const [place, { name }] of bucketSecrets(bucket).entries())
    await api.setSecret(name, [ACCESS_KEY_ID, SECRET_ACCESS_KEY][place])
  const { path: store } = await api.addStore(await api.addBucket(bucket))
  /** Since it was last asked. */
  const reads = () => requests.splice(0).filter(({ headers }) => headers.range)
  const fetched = () =>
    [...new Set(reads().map(({ url }) => decodeURIComponent(url.split(/[/?]/)[3])))].sort()
  const fetchedBytes = () =>
    reads()
      .map(({ headers }) => headers.range.match(/\d+/g))
      .reduce((sum, [from, to]) => sum + (to - from + 1), 0)
  const all = { path: store, category: { name: 'default' } }
  const keys = () => s3.keys(s3.keyed(prefix))
  const text = async (key) => String(await s3.get(s3.keyed(prefix), key))
  return {
    ...engine,
    rows: async (view, columns) => (await engine.rows(view, columns)).map((row) => row.slice(1)),
    bucket,
    store,
    all,
    name: { store, category: 'default' },
    put,
    keys,
    text,
    fetched,
    fetchedBytes,
    unplug: close,
  }
}

const CSV = { format: 'csv', codec: 'none' }

test('a scan pages past 1,000 keys, and rules give a calendar', async () => {
  const days = range(1051).map((day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10))
  const names = days.filter((day) => day !== '2021-05-05').map((day) => `day ${day}+é.csv`)
  const { api, store, fetched } = await storeOf(Object.fromEntries(names.map((name) => [name, 'n\n1\n'])))
  await api.setRules(store, [{ glob: 'day *', category: 'days' }])
  const { files } = await api.catalogFiles({ store, offset: 0, limit: 2000 })
  expect(files.map(({ path }) => path)).toEqual(names)
  const { slots } = await api.calendar({ store, category: 'days' })
  expect(slots.filter(({ flags }) => flags.includes('gap')).map(({ date }) => date)).toEqual(['2021-05-05'])
  expect(fetched()).toEqual([])
})

test('only new and changed objects are fetched, and an offline store keeps its table', async () => {
  const { api, open, rows, all, store, put, fetched, unplug } = await storeOf({
    'a.csv': 'n\n1\n',
    'b.csv.gz': gzipSync('n\n2\n'),
    'empty.csv': Buffer.of(),
  })
  expect(await rows((await open(all)).view, ['n'])).toEqual([['1'], ['2']])
  expect(fetched()).toEqual(['a.csv', 'b.csv.gz'])
  await put('a.csv', 'n\n7\n')
  await put('c.csv', 'n\n3\n')
  expect((await api.scanStore(store)).lastScan).toMatchObject({
    added: { count: 1 },
    changed: { examples: ['a.csv'] },
  })
  expect(await rows((await open(all)).view, ['n'])).toEqual([['7'], ['2'], ['3']])
  expect(fetched()).toEqual(['a.csv', 'c.csv'])

  unplug()
  await expect(api.scanStore(store)).rejects.toThrow('cannot be reached')
  expect(await api.stores()).toMatchObject([{ state: 'offline', categories: [{ files: 4 }] }])
  expect(await rows((await open(all)).view, ['n'])).toHaveLength(3)
})

test('an object that changes between two ranges is caught', async () => {
  const rows = (digit) => `n\n${`${digit}\n`.repeat(5 << 20)}`
  let change
  const { api, all, put, home } = await storeOf({ 'a.csv': rows(1) }, async ({ headers }) => {
    if (/^bytes=[1-9]/.test(headers.range)) await (change ??= put('a.csv', rows(2)))
  })
  await expect(api.open(all)).rejects.toThrow('a.csv changed while it was read')
  expect(
    readdirSync(join(home, 'buckets'), { recursive: true }).filter((path) => /a\.csv|part/.test(path)),
  ).toEqual([])
})

test('a probe and an estimate read only starts', async () => {
  // The decoder runs up to 10 MB ahead, as far as time allows, so the file is much longer than that.
  const rows = range(300_000).map((id) => `${id},x${randomBytes(24).toString('hex')}\n`)
  const text = `id,noise\n${rows.join('').repeat(5)}`
  const { api, name, fetchedBytes } = await storeOf({ 'a.csv.gz': gzipSync(text, { level: 1 }) })
  expect((await api.probeCategory(name)).columns.map(({ name, type }) => [name, type.kind])).toEqual([
    ['id', 'integer'],
    ['noise', 'text'],
  ])
  expect(fetchedBytes()).toBeLessThan(10 << 20)
  const { unpacked, packedBytes, neededBytes } = await api.estimate(name, {}, false)
  expect(fetchedBytes()).toBeLessThan(packedBytes / 2)
  expect(unpacked.bytes / text.length).toBeCloseTo(1, 0)
  expect(neededBytes).toBeGreaterThan(packedBytes)
})

test('a probe of Parquet reads its footer and first row group', async () => {
  const path = join(newFolder(), 'a.parquet')
  python(
    'import random, pyarrow, pyarrow.parquet as pq\nrandom.seed(1)\npq.write_table(pyarrow.table({"x": [random.random() for _ in range(2_000_000)]}), sys.argv[1], row_group_size=100_000)',
    path,
  )
  const { api, name, fetchedBytes } = await storeOf({ 'a.parquet': readFileSync(path) })
  expect(await api.probeCategory(name)).toMatchObject({
    columns: [{ name: 'x', type: { kind: 'float' } }],
    notices: [],
  })
  expect(fetchedBytes()).toBeLessThan(3 << 20)
})

test('no key leads out of the workspace’s folder for copies', async () => {
  const odd = [
    '/root.csv',
    'a',
    'a//b.csv',
    'a/b.csv',
    'A/b.csv',
    'x\\..\\..\\up.csv',
    'C:nul',
    'line\nbreak',
    'long'.repeat(200),
  ]
  const refused = ['../up.csv', 'a/../../up.csv', 'a/./b.csv', 'full/']
  const { bucket } = await standIn(({ headers }, response) =>
    headers.range
      ? response
          .writeHead(206, { etag: '"1"', 'content-range': 'bytes 0-3/4', 'content-length': 4 })
          .end('n\n1\n')
      : response.end(listing([...[...odd, ...refused].map((key) => [key, 4]), ['folder/', 0]])),
  )
  const outer = newFolder()
  const { api, open, rows, home } = start(join(outer, 'deep', 'home'))
  const { path, lastScan } = await api.addStore(await api.addBucket(bucket))
  expect(lastScan).toMatchObject({ added: { count: odd.length }, unreadable: { count: refused.length } })
  expect(await rows((await open({ path, category: { name: 'default' } })).view, ['n'])).toHaveLength(
    odd.length,
  )
  const depths = readdirSync(join(home, 'buckets'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== '.origin')
    .map(({ parentPath }) => relative(home, parentPath).split(sep).length)
  expect(depths).toEqual(odd.map(() => 2))
  expect([readdirSync(outer), readdirSync(join(outer, 'deep'))]).toEqual([['deep'], ['home']])
  await api.removeStore(path)
  expect(readdirSync(join(home, 'buckets'))).toEqual([])
})

test('objects that do not fit on the disk are refused before any is fetched', async () => {
  const { bucket, requests } = await standIn((_, response) => response.end(listing([['huge.csv', 2 ** 52]])))
  const { api } = start()
  const path = await api.addBucket(bucket)
  await expect(api.open({ path, category: { name: 'default' } })).rejects.toThrow(/Fetching 1 object .* free/)
  expect(requests.filter(({ headers }) => headers.range)).toEqual([])
})

test('an object that was opened alone follows the bucket, and is never replaced', async () => {
  const { api, open, rows, store, put } = await storeOf({ 'a.csv': 'n\n1\n' })
  const path = await api.fetchObject(store, 'a.csv')
  await open(path)
  await put('a.csv', 'n\n2\n')
  await api.scanStore(store)
  expect(await api.datasets()).toMatchObject([{ name: 'a.csv', sourceState: 'changed' }])
  const { view } = await open(path)
  expect(await rows(view, ['n'])).toEqual([['2']])
  await expect(
    api.convert(view.datasetId, ['n'], { ...CSV, path: `${store}/a.csv`, replace: true }),
  ).rejects.toThrow('is the source')
})

test('a conversion uploads its listing too, and replaces only with consent', async () => {
  const { api, open, ended, all, store, keys, text } = await storeOf({
    'a.csv': 'n,m\n1,2\n3,4\n5,6,7\n8,9\n',
  })
  const { datasetId } = (await open(all)).view
  const convert = (name, replace?) =>
    api.convert(datasetId, ['n'], { ...CSV, path: `${store}/${name}`, replace })
  expect((await ended(await convert('out.csv'))).conversion).toMatchObject({
    path: `${store}/out.csv`,
    rejectsPath: `${store}/out.csv.rejects.csv`,
  })
  expect(await keys()).toEqual(['a.csv', 'out.csv', 'out.csv.rejects.csv'])
  expect(await text('out.csv')).toBe('n\n1\n3\n8\n')
  await api.setRules(store, [{ glob: 'out*', category: 'ignore' }])
  await expect(convert('out.csv')).rejects.toThrow('already exists')
  expect(await ended(await convert('out.csv', true))).toMatchObject({ state: 'done' })
  await expect(convert('a.csv', true)).rejects.toThrow('is the source')
})

test('partitions replace an earlier output whole, never other objects, and a failure leaves none', async () => {
  const { api, open, ended, all, store, keys, put } = await storeOf(
    { 'a.csv': 'k,j,n\na,x,1\nb,y,2\n' },
    async ({ method, url }) => (method === 'PUT' && url.includes('/fails/_sluice') ? 403 : undefined),
  )
  await api.setRules(store, [{ glob: '*/**', category: 'ignore' }])
  const { datasetId } = (await open(all)).view
  const convert = async (name, column) =>
    ended(
      await api.convert(datasetId, ['k', 'j', 'n'], {
        format: 'parquet',
        codec: 'zstd',
        partitionBy: [column],
        path: `${store}/${name}`,
        replace: true,
      }),
    )
  await convert('out', 'k')
  await convert('out', 'j')
  expect((await convert('fails', 'k')).failure.message).toMatch('Access is denied')
  expect(await keys()).toEqual([
    'a.csv',
    'out/_sluice.json',
    'out/j=x/part-0.parquet',
    'out/j=y/part-0.parquet',
  ])
  await put('out/theirs.txt', 'x')
  await expect(convert('out', 'k')).rejects.toThrow('holds files that Sluice did not write')
})

test('cancelling a conversion during its upload leaves no object and no parts', async () => {
  const noise = `x\n${range(900_000)
    .map(() => `x${randomBytes(24).toString('hex')}\n`)
    .join('')}`
  const path = join(newFolder(), 'noise.csv')
  writeFileSync(path, noise)
  const { api, open, ended, store, keys } = await storeOf({}, async ({ url }) => {
    if (url.includes('partNumber=')) void api.cancel(job.id)
  })
  const job = await api.convert((await open(path)).view.datasetId, ['x'], {
    ...CSV,
    path: `${store}/out.csv`,
  })
  expect(await ended(job)).toMatchObject({ state: 'cancelled', progress: { stage: 'Uploading' } })
  expect([await keys(), await s3.unfinished()]).toEqual([[], []])
})

test('a recipe reads a bucket and writes to one, with the window’s key', async () => {
  const { api, ended, all, store, put, text } = await storeOf({ 'a.csv': 'n\n1\n' })
  const path = join(newFolder(), 'recipe.json')
  await api.saveRecipe(
    { path, replace: false },
    { source: all, output: { ...CSV, path: `${store}/out.csv` } },
  )
  expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({
    source: { path: store },
    output: { path: `${store}/out.csv` },
  })
  await put('b.csv', 'n\n2\n')
  expect(await ended(await api.runRecipe(await api.readRecipe(path), false))).toMatchObject({ state: 'done' })
  expect(await text('out.csv')).toBe('n\n1\n2\n')
})

test('a report of one page is published where the window chose', async () => {
  const { api, bucket, text } = await storeOf({})
  const path = await api.chooseDestination(bucket, 'reports/flights.html')
  await api.saveFile({ path, replace: false }, { text: 'é' })
  await expect(api.saveFile({ path, replace: false }, { text: 'other' })).rejects.toThrow('already exists')
  expect(await text('reports/flights.html')).toBe('é')
})

test('a saved catalog is published, and whoever adds the prefix gets it', async () => {
  const { api, store, bucket } = await storeOf({ 'a.csv': 'n\n1\n' })
  const rules = [{ glob: '*.csv', category: 'tables' }]
  await api.setRules(store, rules)
  await api.shareStore(store)
  expect(await api.stores()).toMatchObject([{ shared: 'same', categories: [{ files: 1 }] }])
  const other = { ...bucket, url: `${bucket.url}-other` }
  await api.publishCatalog(store, other, false)
  await expect(api.publishCatalog(store, other, false)).rejects.toThrow('already exists')
  expect(await api.addStore(await api.addBucket(other))).toMatchObject({ rules })
})
