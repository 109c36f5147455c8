import { globSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { listMembers } from '../../src/engine/bytes/open.ts'
import { threadPool } from '../../src/engine/threads/pool.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { assertReads, run } from './fixtures.ts'

const pool = threadPool(2)
afterAll(() => pool.close())

function realFiles(extension, skip) {
  skip(Boolean(noSharedData), noSharedData)
  const paths = globSync(`**/*.${extension}`, { cwd: sharedData() }).map((path) => sharedData(path))
  expect(paths.length).toBeGreaterThan(2)
  return paths
}

test.for([
  ['gz', 'gzip'],
  ['bz2', 'bzip2'],
])('every real .%s file reads as %s reads it', async ([extension, program], { skip }) => {
  for (const path of realFiles(extension, skip)) {
    await assertReads(path, run([program, '-dc', path]), { compression: [program], pool })
  }
})

test('every member of every real 7z archive reads as 7-Zip reads it', async ({ skip }) => {
  for (const path of realFiles('7z', skip)) {
    const listed = String(run(['7zz', 'l', '-slt', '-ba', path])).matchAll(/^Path = (.*)\nSize = (\d+)/gm)
    const members = await listMembers(path, pool)
    expect(members).toEqual([...listed].map(([, name, bytes]) => ({ name, bytes: Number(bytes) })))
    for (const { name } of members) {
      await assertReads(path, run(['7zz', 'e', '-so', path, name]), { member: name, pool })
    }
  }
})
