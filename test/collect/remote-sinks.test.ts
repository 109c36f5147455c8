import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { collectKind } from '../../src/engine/collect/kind.ts'
import { newFolder } from '../engine/helpers.ts'
import { startPostgres } from '../servers/databases.ts'
import { startSeaweedFs } from '../servers/seaweedfs.ts'
import { collector } from './collector.ts'

async function logInto(sink, secrets) {
  const path = join(newFolder(), 'app.log')
  const feed = collector({ from: 'log', path, lines: { as: 'json' } }, { sink }, secrets)
  expect(await collectKind.test(feed.settings, feed.context())).toHaveLength(3)
  return { ...feed, take: (text) => (appendFileSync(path, text), feed.once()) }
}

test('a table gets each row that suits it', { timeout: 180_000 }, async () => {
  const { server, secrets, query, stop } = await startPostgres()
  onTestFinished(stop)
  const feed = await logInto({ to: 'table', server, table: { name: 'events' } }, secrets)
  await feed.take('{"n":1,"code":"007"}\n')
  await feed.take('{"n":2,"code":12}\n{"n":2.5}\n{"n":9,"extra":1}\n{"n":3}\n')
  expect(
    (await query("SELECT string_agg(n || coalesce(':' || code, ''), ' ' ORDER BY n) FROM events")).trim(),
  ).toBe('1:007 2:12 3')
  expect(feed.channel().latest.map(({ text }) => text)).toEqual(['{"n":9,"extra":1}', '{"n":2.5}'])
})

test('a bucket gets parts under their dates', { timeout: 180_000 }, async () => {
  const s3 = await startSeaweedFs()
  onTestFinished(s3.stop)
  const bucket = s3.keyed('events')
  const feed = await logInto({ to: 's3', bucket, format: 'jsonl', codec: 'none' }, s3.secrets)
  await feed.take('{"n":1}\n')
  const keys = await s3.keys(bucket)
  expect(keys).toEqual([expect.stringMatching(/^received_date=.*\.jsonl$/)])
  expect(JSON.parse(String(await s3.get(bucket, keys[0])))).toEqual({ n: 1 })
})
