import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { freePort } from '../servers/serve.ts'

// These need no cluster. Those that do are in test/spark.

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const env = { ...process.env, SLUICE_HOME: newFolder() }
const sluice = (...args) => spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env })

test('clusters are saved, listed, tested and removed', async () => {
  const [url, storage] = [`spark://me@127.0.0.1:${await freePort()}`, newFolder()]
  expect(sluice('cluster', 'add', 'lab', url, '--storage', storage).stderr).toMatch(
    /Password of me .* set SLUICE_/,
  )
  expect(JSON.parse(sluice('cluster', 'list', '--json').stdout)).toEqual({
    clusters: [{ name: 'lab', url, storage }],
  })
  expect(sluice('cluster', 'test', 'lab')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^FAILED +Server +Spark at .* nothing answers there/),
  })
  // With the cluster down, nothing runs on this computer in its place.
  const input = fileOf('a\n1\n', 'a.csv')
  for (const command of [
    ['profile', input],
    ['sql', 'SELECT 1'],
    ['convert', input, '-o', join(newFolder(), 'a.parquet')],
  ])
    expect(sluice(...command, '--cluster', 'lab')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('cannot be reached'),
    })
  expect(sluice('cluster', 'remove', 'lab').status).toBe(0)
  expect(sluice('profile', input, '--cluster', 'lab')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No cluster of that name'),
  })
})

test.each([
  ['spark://me:synthetic@127.0.0.1', '/data', 'url cannot hold a password'],
  ['spark://127.0.0.1:7077', '/data', 'url must name a user'],
  ['spark://me@127.0.0.1', 'hdfs://127.0.0.1/data', 'storage must be the full path of a folder'],
])('%s with %s is refused', (url, storage, words) => {
  const { status, stderr } = sluice('cluster', 'add', 'bad', url, '--storage', storage)
  expect([status, stderr.includes(words), stderr.includes('synthetic')]).toEqual([2, true, false])
})

test('a recipe says where it would run, and the flags move it', () => {
  const cluster = { url: 'spark://me@127.0.0.1:9', storage: '/data' }
  const recipe = fileOf(
    JSON.stringify({
      format: 'sluice-recipe',
      version: 1,
      source: { path: fileOf('a\n1\n', 'a.csv'), cluster },
    }),
    'a.json',
  )
  expect(sluice('run', recipe, '--explain').stdout).toContain(
    `a.csv on the cluster ${cluster.url}, with the storage /data`,
  )
  expect(sluice('run', recipe, fileOf('a\n2\n', 'b.csv'), '--explain').stdout).toContain(
    'b.csv on the cluster',
  )
  expect(sluice('run', recipe, '--explain', '--local').stdout).toMatch(/a\.csv\n/)
})
