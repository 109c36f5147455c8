import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { newFolder, pyarrow } from '../engine/helpers.ts'

const CLI = join(import.meta.dirname, '../../src/cli/index.ts')

test('a recipe of only a source and a sink takes each file once, into parts that read as one table', () => {
  const folder = newFolder()
  const source = { from: 'folder', path: 'in', settleSeconds: 0 }
  const sink = { to: 'folder', path: 'out', format: 'parquet', codec: 'zstd' }
  const recipe = {
    format: 'sluice-recipe',
    version: 1,
    feed: { settings: { kind: 'collect', source, sink } },
  }
  writeFileSync(join(folder, 'feed.json'), JSON.stringify(recipe))
  mkdirSync(join(folder, 'in'))
  for (const [name, rows] of [
    ['a.csv', '1,5\n'],
    ['b.csv', '2,\n3,7\n'],
  ]) {
    writeFileSync(join(folder, 'in', name), `id,n\n${rows}`)
    const env = { ...process.env, SLUICE_HOME: join(folder, 'home') }
    const run = spawnSync(process.execPath, [CLI, 'run', 'feed.json', '--once'], {
      cwd: folder,
      env,
      encoding: 'utf8',
    })
    expect(run.status, run.stderr).toBe(0)
  }
  const read = "print(json.dumps(pq.read_table(sys.argv[1], columns=['id', 'n']).sort_by('id').to_pydict()))"
  expect(pyarrow(read, join(folder, 'out'))).toEqual({ id: [1, 2, 3], n: [5, null, 7] })
})
