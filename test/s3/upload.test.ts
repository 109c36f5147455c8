import { randomBytes } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { HeadObjectCommand } from '@aws-sdk/client-s3'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { connect } from '../../src/engine/s3/client.ts'
import { testBucket } from '../../src/engine/s3/objects.ts'
import { publishFiles } from '../../src/engine/s3/publish.ts'
import { upload, uploadFile } from '../../src/engine/s3/upload.ts'
import { startSeaweedFs } from '../servers/seaweedfs.ts'

const folder = mkdtempSync(join(tmpdir(), 'sluice-upload-'))
const big = randomBytes(60 << 20)
const [bigPath, smallPath, emptyPath] = ['big', 'small', 'empty'].map((name) => join(folder, name))
let s3

beforeAll(async () => {
  writeFileSync(bigPath, big)
  writeFileSync(smallPath, 'a,b\n')
  writeFileSync(emptyPath, '')
  s3 = await startSeaweedFs()
}, 600_000)
afterAll(async () => {
  await s3?.stop()
  rmSync(folder, { recursive: true })
})

test('a big file goes up in parts, and the same key again replaces it', async () => {
  const bucket = s3.keyed('up')
  await uploadFile(bucket, 'day=1/a+b é.parquet', bigPath, s3.secrets)
  expect((await s3.get(bucket, 'day=1/a+b é.parquet')).equals(big)).toBe(true)
  const head = await s3.client.send(new HeadObjectCommand({ Bucket: 'keyed', Key: 'up/day=1/a+b é.parquet' }))
  expect(head).toMatchObject({
    ETag: expect.stringMatching(/-8"$/),
    ContentType: 'application/vnd.apache.parquet',
  })
  await uploadFile(bucket, 'day=1/a+b é.parquet', smallPath, s3.secrets)
  await uploadFile(bucket, 'empty', emptyPath, s3.secrets)
  expect(await s3.keys(bucket)).toEqual(['day=1/a+b é.parquet', 'empty'])
  expect(String(await s3.get(bucket, 'day=1/a+b é.parquet'))).toBe('a,b\n')
})

test('a cancelled upload leaves neither an object nor parts', async () => {
  const stop = new AbortController()
  using connection = connect(s3.keyed('cancelled'), s3.secrets)
  const sending = upload(connection, 'big', bigPath, {
    signal: stop.signal,
    onBytes: () => stop.abort('enough'),
  })
  await expect(sending).rejects.toBe('enough')
  expect(await s3.keys(s3.keyed('cancelled'))).toEqual([])
  expect(await s3.unfinished()).toEqual([])
})

test('several objects are replaced only once all have arrived', async () => {
  const bucket = s3.keyed('swap')
  for (const key of ['a', 'b', 'gone']) await s3.put(bucket, key, 'old')
  const contents = async () =>
    Promise.all((await s3.keys(bucket)).map(async (key) => `${key}: ${await s3.get(bucket, key)}`))
  using connection = connect(bucket, s3.secrets)
  const replace = (paths, more) =>
    publishFiles(connection, {
      files: ['a', 'new', 'b'].map((key, place) => ({ key, path: paths[place] })),
      replaced: new Set(['a', 'b', 'gone']),
      ...more,
    })

  const stop = new AbortController()
  const meter = { advance: (_stage, fraction) => fraction > 0.5 && stop.abort('enough') }
  await expect(replace([smallPath, smallPath, bigPath], { signal: stop.signal, meter })).rejects.toBe(
    'enough',
  )
  expect(await contents()).toEqual(['a: old', 'b: old', 'gone: old'])
  expect(await s3.unfinished()).toEqual([])

  await replace([smallPath, emptyPath, smallPath])
  expect(await contents()).toEqual(['a: a,b\n', 'b: a,b\n', 'new: '])
})

test.each([smallPath, bigPath])(
  'an upload that must be new leaves the object that came first',
  async (path) => {
    await s3.put(s3.keyed(), 'taken', 'first')
    using connection = connect(s3.keyed(), s3.secrets)
    await expect(upload(connection, 'taken', path, { mustBeNew: true })).rejects.toThrow(
      's3://keyed/taken already exists.',
    )
    expect(String(await s3.get(s3.keyed(), 'taken'))).toBe('first')
    expect(await s3.unfinished()).toEqual([])
  },
)

test('a public bucket is read with no key, and refuses writes', async () => {
  await s3.put(s3.open(), 'a.csv', 'a\n')
  expect(await testBucket(s3.open(), {})).toMatch(/holds objects/)
  await expect(uploadFile(s3.open(), 'b.csv', smallPath, {})).rejects.toThrow(
    /does not let the public write s3:\/\/public\/b.csv/,
  )
})
