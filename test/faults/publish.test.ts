import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { stagingFolder } from '../../src/engine/export/destination.ts'
import { ScratchFolders } from '../../src/engine/workspace/scratch.ts'
import { newFolder } from '../engine/helpers.ts'
import { namesBelow } from './ledgers.ts'

const contentsOf = (folder, withHidden) =>
  Object.fromEntries(
    namesBelow(folder)
      .filter((name) => (withHidden || !name.startsWith('.')) && statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  )

const MANIFEST = JSON.stringify({ files: ['a'] })

test.each([
  ['a new file with a listing', {}, ['output', 'rejects.csv'], {}],
  [
    'a file over one with other listings',
    { out: 'old', 'out.replaced.csv': 'old' },
    ['output', 'rejects.csv'],
    { replace: true },
  ],
  [
    'a folder over another',
    { 'out/a': 'old', 'out/_sluice.json': MANIFEST },
    ['output/a'],
    { replace: true, partitionBy: ['k'] },
  ],
])('%s is there whole, or not at all, at whichever move it is killed', (_, old, files, settings) => {
  const whole = Object.fromEntries(
    files.map((name) => [name.startsWith('output') ? name.replace('output', 'out') : `out.${name}`, 'new']),
  )
  for (let moves = 0; ; moves++) {
    const [home, folder] = [newFolder(), newFolder()]
    for (const [name, text] of Object.entries(old)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      writeFileSync(join(folder, name), text)
    }
    const order = { home, files, moves, output: { path: join(folder, 'out'), ...settings } }
    const { signal } = spawnSync(process.execPath, [
      join(import.meta.dirname, 'dying-publish.ts'),
      JSON.stringify(order),
    ])
    const expected = signal ? old : whole
    if (namesBelow(folder).includes('out')) expect(contentsOf(folder, false)).toEqual(expected)
    new ScratchFolders(home).removeAbandoned()
    expect([contentsOf(folder, true), namesBelow(join(home, 'claims'))]).toEqual([expected, []])
    if (!signal) return expect(moves).toBeGreaterThan(2)
  }
})

test('a folder in use is left alone, and one on a drive that is away is cleared once that is back', () => {
  const [home, drive] = [newFolder(), newFolder()]
  const order = { home, files: ['output'], moves: 0, output: { path: join(drive, 'out') } }
  spawnSync(process.execPath, [join(import.meta.dirname, 'dying-publish.ts'), JSON.stringify(order)])
  const [owner, other] = [new ScratchFolders(home), new ScratchFolders(home)]
  const inUse = owner.create(stagingFolder({ path: join(newFolder(), 'out') }))
  renameSync(drive, `${drive}-away`)
  other.removeAbandoned()
  renameSync(`${drive}-away`, drive)
  expect(namesBelow(drive)).toHaveLength(2)
  other.removeAbandoned()
  expect([namesBelow(drive), statSync(inUse).isDirectory()]).toEqual([[], true])
  owner.remove(inUse)
})
