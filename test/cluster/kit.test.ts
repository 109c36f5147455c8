import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { testExecutors } from '../../src/engine/cluster/ingest/probe.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import {
  accessOf,
  endlessSources,
  enginesOf,
  executorShells,
  expectSameTable,
  leftIn,
  readHere,
  readThere,
} from './executors.ts'

const storage = join(newFolder(), `it's a "$(folder)", \`x\`;\té`)
mkdirSync(storage)
const access = accessOf({ url: 'spark://test@127.0.0.1:1', storage })
const linux = test.runIf(process.platform === 'linux')

linux('the storage gets a kit that needs nothing else, and paths stay data', async () => {
  expect(await testExecutors(access, { connect: executorShells() })).toBe(
    'Sluice’s engine runs on 2 cores of 1 machine, and can write to the storage.',
  )
  expect(readdirSync(join(storage, 'kits'))).toEqual([expect.stringMatching(/^sluice-.*-Linux-/)])
  const sources = ['a,b\n1,2\n', 'a,b\nx,3\n'].map((content) => ({
    path: fileOf(content, `$(x) 'y',\n.csv`),
  }))
  await expectSameTable(await readThere(access, executorShells(), sources), await readHere(sources))
})

linux('a storage that Node cannot load the engine from is refused', async () => {
  const odd = join(newFolder(), 'back\\slash')
  mkdirSync(odd)
  const testing = testExecutors(accessOf({ ...access.cluster, storage: odd }), { connect: executorShells() })
  expect((await failureOf(testing)).message).toContain('holds a backslash')
})

linux('a source that only this computer sees is named before any is read', async () => {
  const stages = new Set()
  const sources = [{ path: fileOf('{"a":1}') }, { path: '/proc/self/cwd/package.json' }]
  const meter = new Meter(({ stage }) => stages.add(stage))
  const { message } = await failureOf(readThere(access, executorShells(), sources, {}, { meter }))
  expect(message).toMatch(/^The executor .* does not see \/proc\/self\/cwd\/package.json\.$/)
  expect(stages).not.toContain('Reading')
})

linux('engines end by themselves once nobody waits for them', async () => {
  const [before, stop] = [leftIn(storage), new AbortController()]
  const meter = new Meter(({ rows }) => rows > 0 && enginesOf(storage).length === 2 && stop.abort())
  const reading = readThere(access, executorShells(), endlessSources(), {}, { meter, signal: stop.signal })
  expect(await failureOf(reading)).toMatchObject({ kind: 'cancelled' })
  await vi.waitUntil(() => enginesOf(storage).length === 0, { timeout: 30_000 })
  expect(leftIn(storage)).toEqual(before)
})

linux('the command makes an archive of the built engine, which runs wherever it is unpacked', async () => {
  const [kits, archive] = [newFolder(), join(newFolder(), 'kit.tar.gz')]
  execFileSync(process.execPath, ['bin/sluice.js', 'cluster', 'prepare', archive])
  execFileSync('tar', ['-xf', archive, '-C', kits])
  const [kit] = readdirSync(kits)
  const other = accessOf()
  // This process runs the sources, whose kit has another name.
  const shells = await executorShells({ SLUICE_KITS: kits })()
  const connect = async () => ({
    ...shells,
    run: (row, ...rest) => shells.run(row.replace('-source-', '-'), ...rest),
  })
  const rows = `id,note\n${'1,some text\n'.repeat(100_000)}`
  const sources = [{ path: fileOf(execFileSync('xz', { input: rows })) }, { path: fileOf(rows) }]
  await expectSameTable(await readThere(other, connect, sources), await readHere(sources))
  expect(kit).not.toContain('source')
  expect(readdirSync(other.cluster.storage)).not.toContain('kits')
})
