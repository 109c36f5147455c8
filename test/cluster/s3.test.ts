import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'
import { storageBucket } from '../../src/contract/cluster.ts'
import { claimsFolder } from '../../src/engine/cluster/ingest/access.ts'
import { sweepClusters } from '../../src/engine/cluster/ingest/claims.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { connect } from '../../src/engine/s3/client.ts'
import { describeObject } from '../../src/engine/s3/ranges.ts'
import { Workspace } from '../../src/engine/workspace/workspace.ts'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { startSeaweedFs } from '../servers/seaweedfs.ts'
import { accessOf, executorsHere, expectSameTable, readHere, readThere } from './executors.ts'

const s3 = await startSeaweedFs()
const workspace = new Workspace(newFolder())
for (const [name, value] of Object.entries(s3.variables)) vi.stubEnv(name, value)
afterAll(() => (workspace.close(), s3.stop()))

/** The same files here and as objects, and access to a storage of their own. */
async function uploaded(prefix, contents) {
  const cluster = { url: 'spark://test@127.0.0.1:1', storage: `s3://keyed/${prefix}/storage`, s3: s3.keyed() }
  using connection = connect(s3.keyed(prefix), s3.secrets)
  const [local, remote, objects] = [[], [], {}]
  for (const [place, content] of contents.entries()) {
    const name = `file ${place}+.dat`
    await s3.put(s3.keyed(prefix), name, content)
    const object = await describeObject(connection, name)
    objects[object.url] = object
    local.push({ path: fileOf(content), name })
    remote.push({ path: object.url, name })
  }
  const more = {
    secrets: s3.secrets,
    buckets: [storageBucket(cluster)],
    objects,
    claims: claimsFolder(workspace.home),
  }
  return {
    local,
    remote,
    access: accessOf(cluster, more),
    stored: () => s3.keys(s3.keyed(`${prefix}/storage`)),
  }
}

const TEXTS = ['a,b\n1,2\n3,4,5\n', 'a,b\n1.5,x\n']

async function typed(format) {
  const output = { path: join(newFolder(), 'out'), format, codec: 'zstd' }
  await convert(
    { version: 1, sources: [{ path: fileOf(TEXTS[1]) }], read: {}, output },
    newFolder(),
    new Meter(),
  )
  return readFileSync(output.path)
}

test.each([
  ['text', TEXTS],
  ['lone', TEXTS.slice(0, 1)],
  ['typed', [await typed('parquet'), await typed('orc')]],
])('%s objects are read into a table in S3, which goes with its folder', async (prefix, contents) => {
  const { local, remote, access, stored } = await uploaded(prefix, contents)
  const there = await readThere(access, executorsHere({ tries: 2 }), remote)
  expect(there.onCluster.folder).toMatch(`s3a://keyed/${prefix}/storage/tables/`)
  await expectSameTable(there, await readHere(local), access)
  await sweepClusters(workspace)
  expect(await stored()).toHaveLength(contents.length)
  rmSync(there.folder, { recursive: true })
  await sweepClusters(workspace)
  expect(await stored()).toEqual([])
})

test('an object that changes during the job is named', async () => {
  const { remote, access, stored } = await uploaded('changing', TEXTS)
  const beforeRound = (task) =>
    task === 'finish' && s3.put(s3.keyed('changing'), remote[0].name, 'a,b\n7,8\n9,9,9\n')
  const failure = await failureOf(readThere(access, executorsHere({ beforeRound }), remote))
  expect(failure).toMatchObject({ kind: 'changed', message: expect.stringContaining(remote[0].path) })
  expect(await stored()).toEqual([])
})

test('parts whose manifest never went up are taken back', async () => {
  const { remote, access } = await uploaded('unpublished', TEXTS)
  const table = await readThere(access, executorsHere(), remote)
  const [holder, partsTo] = [newFolder(), s3.keyed('unpublished/out')]
  await s3.put(partsTo, 'part-000000-earlier.csv', 'a')
  const output = { path: join(holder, 'out'), format: 'csv', codec: 'none', inParts: true, partsTo }
  const onCluster = { access, connect: executorsHere() }
  await convert({ version: 1, sources: [], read: {}, output }, newFolder(), new Meter(), table, undefined, {
    onCluster,
  })
  expect(await s3.keys(partsTo)).toHaveLength(3)
  rmSync(holder, { recursive: true })
  await sweepClusters(workspace)
  expect(await s3.keys(partsTo)).toEqual(['part-000000-earlier.csv'])
})
