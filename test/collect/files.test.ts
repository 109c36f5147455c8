import {
  appendFileSync,
  copyFileSync,
  globSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { collectKind } from '../../src/engine/collect/kind.ts'
import { newFolder, read } from '../engine/helpers.ts'
import { collector, settingsOf, until } from './collector.ts'

function spool(more = {}, source = {}) {
  const path = newFolder()
  return {
    ...collector({ from: 'folder', path, ...source }, more),
    path,
    put: (name, text) => writeFileSync(join(path, name), text),
  }
}

function log(as = 'text', more = {}, format = {}) {
  const path = join(newFolder(), 'app.log')
  const feed = collector({ from: 'log', path, lines: { as, ...format } }, more)
  const add = (text) => appendFileSync(path, text)
  return {
    ...feed,
    path,
    add,
    take: (text) => (add(text), feed.once()),
    lines: async () => (await feed.rows()).map(({ line }) => line),
  }
}

test('files of any format are taken once, and a bad one is set aside until it is mended', async () => {
  const feed = spool()
  feed.put('a.csv', 'id,name\n1,a\n')
  feed.put('b.csv.gz', gzipSync('id,name\n2,b\n'.repeat(50)).subarray(0, 25))
  feed.put('c.jsonl', '{"name":"c","id":3}\n')
  copyFileSync((await read('id,name\n4,d\n')).path, join(feed.path, 'd.parquet'))
  feed.put('e.csv.part', 'id,name\n9,unfinished\n')
  expect((await feed.once()).summary).toBe('Collected 3 rows from 3 files into 3 parts and set 1 aside.')
  expect(feed.channel().latest).toMatchObject([{ origin: 'b.csv.gz' }])
  feed.put('b.csv.gz', gzipSync('id,name\n2,b\n'))
  renameSync(join(feed.path, 'a.csv'), join(feed.path, 'renamed.csv'))
  feed.put('c.jsonl', '{"name":"c","id":3}\n')
  await feed.once()
  expect((await feed.rows()).map(({ id, name }) => id + name)).toEqual(['1a', '3c', '4d', '2b'])
  expect(feed.channel()).toMatchObject({ waiting: 0, setAside: 0, bytes: 0 })

  feed.put('renamed.csv', 'id,name\n5,e\n')
  expect((await feed.once()).counts).toMatchObject({ rows: 0, setAside: 1 })
  expect(feed.channel().latest[0].reason).toContain('changed after it was taken')
  feed.channel((channel) => channel.retry())
  expect((await feed.once()).counts.rows).toBe(1)
})

test('a file’s bad rows are listed, and parts go into date folders in any format', async () => {
  const out = newFolder()
  const feed = spool({ sink: { to: 'folder', path: out, format: 'csv', codec: 'gzip' } })
  feed.put('a.csv', 'id,name\n1,a\n2,b,c,d\n3,c\n4,d\n5,e\n')
  expect((await collectKind.preview(feed.settings, feed.context())).rows).toHaveLength(4)
  expect((await collectKind.test(feed.settings, feed.context()))[0]).toContain('1 matching file')
  await feed.once()
  const parts = globSync('*/*', { cwd: out })
  expect(parts).toEqual([expect.stringMatching(/^received_date=\d{4}-\d\d-\d\d.part-[\w-]+\.csv\.gz$/)])
  expect(String(gunzipSync(readFileSync(join(out, parts[0]))))).toMatch(/^id,name\r?\n1,a\r?\n3,c/)
  expect(readFileSync(feed.channel().latest[0].listing, 'utf8')).toContain('2,b,c,d')
})

test('a sink that is down is retried while files wait for room', async () => {
  const blocker = join(newFolder(), 'out')
  writeFileSync(blocker, '')
  const feed = spool({
    capacityMegabytes: 0.01,
    rollSeconds: 0,
    sink: { to: 'folder', path: blocker, format: 'jsonl', codec: 'none' },
  })
  for (const name of 'abc') feed.put(`${name}.csv`, `id,name\n${`1,${name}\n`.repeat(2000)}`)
  const stop = feed.start()
  await feed.hears('The sink took no batch')
  expect(feed.channel().waiting).toBe(1)
  rmSync(blocker)
  await until(() => globSync('*/*.jsonl', { cwd: blocker }).length === 3)
  expect((await stop()).counts.rows).toBe(6000)
})

test('a log is followed through rotations of each kind while nothing runs', async () => {
  const feed = log()
  await feed.take('007\ntw')
  expect(await feed.lines()).toEqual(['007'])
  feed.add('o\r\n')
  writeFileSync(`${feed.path}.2.gz`, gzipSync(readFileSync(feed.path)))
  rmSync(feed.path)
  writeFileSync(`${feed.path}.1`, 'three\ncut')
  await feed.take('four\n')
  feed.add('five\n')
  copyFileSync(feed.path, `${feed.path}-20270101`)
  writeFileSync(feed.path, 'six is longer than what was read\n')
  await feed.once()
  expect(feed.said.join()).not.toContain('no copy')
  writeFileSync(feed.path, 'NA\n')
  await feed.once()
  expect(await feed.lines()).toEqual([
    '007',
    'two',
    'three',
    'four',
    'five',
    'six is longer than what was read',
    'NA',
  ])
  expect(feed.said.join()).toContain('no copy of it')
  expect(feed.channel().latest).toMatchObject([{ text: 'cut' }])
})

test('later parts have the earlier ones’ columns and types, or say why not', async () => {
  const feed = log('delimited', {}, { delimiter: ',', names: ['code', 'price', 'n', 'late'] })
  await feed.take('code,price,n,late\n007,1.5,1,\n')
  await feed.take('12,2,2,\n1,2\n"open,1,1,\n')
  await feed.take('1.50,,2.5,5\n')
  await feed.take('x,3,007,\n')
  expect(await feed.rows()).toEqual([
    { code: '007', price: 1.5, n: 1, late: null },
    { code: '12', price: 2, n: 2, late: null },
    { code: '1.50', price: null, n: 2.5, late: 5 },
    { code: 'x', price: 3, n: '007', late: null },
  ])
  expect(
    feed.said
      .filter((message) => message.includes('from this part on'))
      .map((message) => message.split(' from')[0]),
  ).toEqual(['n is float', 'n is text'])
  expect(feed.channel().setAside).toBe(2)
})

test('steps apply on the way, and only the event that fails them is set aside', async () => {
  const feed = log('json', { steps: [{ kind: 'compute', name: 'twice', expression: 'n * 2' }] })
  await feed.take('{"n":1,"at":{"x":1}}\n')
  await feed.take('{"n":2}\n{"n":"many"}\n{broken\n{"other":true}\n{"n":3,"at":{"x":0.5}}\n')
  expect((await feed.rows()).map((row) => [row.twice, row.at_x])).toEqual([
    [2, 1],
    [4, null],
    [null, null],
    [6, 0.5],
  ])
  expect(
    feed
      .channel()
      .latest.map(({ text }) => text)
      .sort(),
  ).toEqual(['{"n":"many"}', '{broken'])
})

test('an event that does not fit a chosen type is set aside', async () => {
  const feed = log('json', { read: { columns: { n: { readAs: 'integer' } } } })
  await feed.take('{"n":1}\nbad\n{"n":"x"}\n{"n":3}\n')
  expect(await feed.rows()).toEqual([{ n: 1 }, { n: 3 }])
  expect(
    feed
      .channel()
      .latest.map(({ text }) => text)
      .sort(),
  ).toEqual(['bad', '{"n":"x"}'])
})

test('settings that would loop or disagree are refused', () => {
  const source = { from: 'folder', path: '/spool' }
  expect(() =>
    settingsOf(source, { sink: { to: 'folder', path: '/spool/out', format: 'csv', codec: 'none' } }),
  ).toThrow('outside the spool')
  expect(() => settingsOf(source, { steps: [{ kind: 'recode', columns: ['a'] }] })).toThrow('other codes')
})
