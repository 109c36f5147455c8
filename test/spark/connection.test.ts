import { readdirSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { createServer as createWebServer } from 'node:http'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { CLUSTER_CHECKS, clusterPassword } from '../../src/contract/cluster.ts'
import { toFailure } from '../../src/contract/errors.ts'
import { checkCluster } from '../../src/engine/cluster/connection/checks.ts'
import { openSpark } from '../../src/engine/cluster/session/session.ts'
import { Workspace } from '../../src/engine/workspace/workspace.ts'
import { failureOf, newFolder } from '../engine/helpers.ts'
import { startSeaweedFs } from '../servers/seaweedfs.ts'
import { freePort } from '../servers/serve.ts'
import { PASSWORD, sharedSpark, startThriftServer } from '../servers/spark.ts'
import { jobOf, listening, sleeping, SOON, throughRelay } from './relay.ts'

const spark = await sharedSpark()
const workspace = new Workspace(newFolder())
afterAll(() => (workspace.close(), spark.stop()))

const secretsOf = (cluster, password) => (password ? { [clusterPassword(cluster).name]: password } : {})

/** Goes through the checks, from one and up to one, and tells how the last one that it made went. */
async function diagnose(
  cluster,
  { password, secrets = secretsOf(cluster, password), from = 'server', upTo = 'engine', patienceMs } = {},
) {
  const trial = { workspace, cluster, secrets, signal: new AbortController().signal, patienceMs }
  const checks = Object.keys(CLUSTER_CHECKS)
  for (const check of checks.slice(checks.indexOf(from))) {
    const outcome = await checkCluster(check, trial).catch(toFailure)
    if (outcome.message) return `${check} failed: ${outcome.message} ${outcome.advice ?? ''}`
    if (check === upTo) return `${check} passed: ${outcome}`
  }
}

const at = (port, path = '') => ({ ...spark.cluster, url: `spark://test@127.0.0.1:${port}${path}` })

test('a cluster that has everything passes', async () => {
  expect(await diagnose(spark.cluster)).toMatch(/^engine passed/)
})

test('nothing listens', async () => {
  expect(await diagnose(at(await freePort()))).toMatch(
    /^server failed: .* cannot be reached: nothing answers there/,
  )
})

test('what listens is no Thrift server, or one of another kind', async () => {
  const web = new URL(spark.ui).port
  const notThrift = (way) =>
    new RegExp(`^signIn failed: What listens at .* does not answer as a Thrift server does ${way}`)
  expect(await diagnose(at(web))).toMatch(notThrift('in binary'))
  expect(await diagnose(at(web, '/cliservice'))).toMatch(notThrift('over HTTP'))
  expect(await diagnose(at(new URL(spark.cluster.url).port, '/cliservice'))).toMatch(notThrift('over HTTP'))
})

test('TLS is asked for and not offered', async () => {
  expect(await diagnose({ ...spark.cluster, tls: 'verify' })).toMatch(
    /^server failed: .* with TLS\..* Check whether it uses TLS/,
  )
})

test('the server asks for Kerberos', async () => {
  const words = Buffer.from('Unsupported mechanism type PLAIN')
  const binary = createServer((socket) =>
    socket.resume().write(Buffer.of(3, 0, 0, 0, words.length, ...words)),
  )
  const web = createWebServer((_, response) =>
    response.writeHead(401, { 'WWW-Authenticate': 'Negotiate' }).end(),
  )
  for (const cluster of [at((await listening(binary)).port), at((await listening(web)).port, '/cliservice')])
    expect(await diagnose(cluster)).toMatch(
      /^signIn failed: .* asks for Kerberos, which Sluice does not support/,
    )
})

test('the server is Hive, or an old or untested Spark', async () => {
  const posing = async (...replace) =>
    diagnose((await throughRelay(spark.cluster, replace)).cluster, { upTo: 'version' })
  expect(await posing('Spark SQL', 'Hive Serv')).toMatch(/^signIn failed: .* is Hive Serv, and not Spark/)
  expect(await posing('4.1.2', '3.3.0')).toMatch(/^version failed: This is Spark 3.3.0, and Sluice needs/)
  expect(await posing('4.1.2', '4.2.0')).toBe('version passed: Version 4.2.0. Sluice is tested with 4.1.')
})

test('no executor is free', async () => {
  await using session = await openSpark(spark.cluster, {})
  const mark = crypto.randomUUID()
  void session.run(sleeping(mark, 2)).catch(() => {})
  await expect.poll(() => jobOf(spark, mark), SOON).toMatchObject({ status: 'RUNNING' })
  expect(await diagnose(spark.cluster, { patienceMs: 2000 })).toMatch(
    /^executors failed: No executor took a task within 2 seconds/,
  )
})

test('the storage is not there, or is another folder for the cluster', async () => {
  const missing = { ...spark.cluster, storage: join(newFolder(), 'absent') }
  expect(await diagnose(missing, { from: 'storage' })).toMatch(
    /^storage failed: This computer cannot write to .* No such file or folder/,
  )
  // Only in this process does that path lead to the folder.
  const folder = newFolder()
  await using handle = await open(folder)
  const unshared = { ...spark.cluster, storage: `/proc/self/fd/${handle.fd}` }
  expect(await diagnose(unshared, { from: 'storage' })).toMatch(
    /^sharing failed: The cluster does not see what this computer writes/,
  )
  expect(readdirSync(join(folder, 'work'))).toEqual([])
})

test('storage in S3 needs a key here, and a connector there', async () => {
  const s3 = await startSeaweedFs()
  onTestFinished(s3.stop)
  const { url, ...access } = s3.keyed('tables')
  const cluster = { ...spark.cluster, storage: url, s3: access }
  expect(await diagnose(cluster, { from: 'storage' })).toMatch(
    /^storage failed: Access key ID for keyed .* is not set/,
  )
  expect(await diagnose(cluster, { from: 'storage', secrets: s3.secrets })).toMatch(
    /^sharing failed: Spark has no connector for S3/,
  )
  expect(await s3.keys(s3.keyed('tables'))).toEqual([])
})

describe.each([
  ['binary', { forbidsTransform: true }],
  ['HTTP', { overHttp: true }],
])('a %s server with TLS and a password', (_, options) => {
  let server
  beforeAll(
    async () => void (server = await startThriftServer({ ...options, tls: true, needsPassword: true })),
  )
  afterAll(() => server?.stop())

  test('lets in only the right password, and trusts only the right certificate', async () => {
    const { cluster } = server
    const right = { password: PASSWORD, upTo: 'executors' }
    expect(await diagnose(cluster, right)).toMatch(/^executors passed/)
    for (const password of [undefined, 'wrong-synthetic'])
      expect(await diagnose(cluster, { password })).toMatch(
        /^signIn failed: .* the user or the password is wrong.* SLUICE_SECRET_/,
      )
    const untrusted = /^server failed: The certificate of .* cannot be trusted/
    expect(await diagnose({ ...cluster, caFile: undefined }, right)).toMatch(untrusted)
    expect(await diagnose({ ...cluster, caFile: undefined }, { ...right, from: 'signIn' })).toMatch(
      /^signIn failed: The certificate/,
    )
    expect(await diagnose({ ...cluster, url: cluster.url.replace('127.0.0.1', 'localhost') }, right)).toMatch(
      untrusted,
    )
    expect(await diagnose({ ...cluster, tls: 'off' }, right)).toMatch(
      /^signIn failed: .* without TLS.* whether it uses TLS/,
    )
  })

  test.runIf(options.forbidsTransform)('may forbid TRANSFORM', async () => {
    expect(await diagnose(server.cluster, { password: PASSWORD, from: 'transform' })).toMatch(
      /^transform failed: The cluster does not run SELECT TRANSFORM.* Scripts are forbidden/,
    )
  })

  test.runIf(options.overHttp)('stops a job on a cancel, and is missed when it goes', async () => {
    const session = await openSpark(server.cluster, secretsOf(server.cluster, PASSWORD))
    const [first, second, stop] = [crypto.randomUUID(), crypto.randomUUID(), new AbortController()]
    const cancelled = failureOf(session.run(sleeping(first), { signal: stop.signal }))
    await expect.poll(() => jobOf(server, first), SOON).toMatchObject({ status: 'RUNNING' })
    stop.abort()
    expect(await cancelled).toMatchObject({ kind: 'cancelled' })
    await expect.poll(() => jobOf(server, first), SOON).toMatchObject({ status: 'FAILED', numActiveTasks: 0 })
    const lost = failureOf(session.run(sleeping(second)))
    await expect.poll(() => jobOf(server, second), SOON).toMatchObject({ status: 'RUNNING' })
    await server.stop()
    expect((await lost).message).toMatch(/^The connection to Spark at .* was lost/)
  })
})
