import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListMultipartUploadsCommand,
  PutObjectCommand,
  type S3Client,
} from '@aws-sdk/client-s3'
import { CACHE, micromamba } from '../../scripts/conda.ts'
import { type Bucket, bucketSecrets, placeOf } from '../../src/contract/feeds/bucket.ts'
import { secretVariable } from '../../src/engine/feeds/secrets.ts'
import { connect } from '../../src/engine/s3/client.ts'
import { listObjects } from '../../src/engine/s3/objects.ts'
import { freePort, supervise } from './serve.ts'

export const ACCESS_KEY_ID = 'SLUICETESTKEYID00001'
export const SECRET_ACCESS_KEY = 'synthetic/secret+for0the0tests0only00001'
const START_TIMEOUT_MS = 90_000

export interface TestS3 {
  endpoint: string
  /** A prefix of the bucket `keyed`, whose key is typed in. */
  keyed(prefix?: string): Bucket
  /** A prefix of the bucket `public`, which anyone may list and read. */
  open(prefix?: string): Bucket
  /** For `keyed`, as a feed's context has them. */
  secrets: Record<string, string>
  /** The same, as a command's environment has them. */
  variables: Record<string, string>
  /** May do anything, in both buckets. */
  client: S3Client
  put(bucket: Bucket, key: string, body: string | Uint8Array): Promise<void>
  get(bucket: Bucket, key: string): Promise<Buffer>
  /** Below the prefix, sorted. */
  keys(bucket: Bucket): Promise<string[]>
  /** The keys of the multipart uploads in `keyed` that were neither completed nor aborted. */
  unfinished(): Promise<string[]>
  stop(): Promise<void>
}

/** The program is one static file, so it can be moved into place once it is whole. */
function installed(): string {
  const program = join(CACHE, 'seaweedfs', 'bin', 'weed')
  if (existsSync(program)) return program
  mkdirSync(join(program, '..'), { recursive: true })
  const folder = mkdtempSync(join(CACHE, 'seaweedfs-'))
  micromamba(['create', '--yes', '--prefix', join(folder, 'env'), 'seaweedfs=4.18'])
  renameSync(join(folder, 'env', 'bin', 'weed'), program)
  rmSync(folder, { recursive: true })
  return program
}

export async function startSeaweedFs(): Promise<TestS3> {
  const program = installed()
  const folder = mkdtempSync(join(tmpdir(), 'sluice-s3-'))
  const identities = [
    {
      name: 'tests',
      credentials: [{ accessKey: ACCESS_KEY_ID, secretKey: SECRET_ACCESS_KEY }],
      actions: ['Admin', 'Read', 'List', 'Write'],
    },
    { name: 'anonymous', actions: ['Read:public', 'List:public'] },
  ]
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }))
  const names = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`])
  const ports = await Promise.all(names.map(freePort))
  const flags = `-dir=${folder} -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=64 -volume.max=100 -volume.minFreeSpace=0
    -s3 -s3.port.iceberg=0 -s3.config=s3.json -filer.localSocket=f.sock -s3.localSocket=s.sock`
  const child = spawn(
    program,
    ['-logdir=.', 'server', ...flags.split(/\s+/), ...names.map((name, index) => `-${name}=${ports[index]}`)],
    { cwd: folder, stdio: 'ignore', env: { HOME: folder } },
  )
  const { whenUp, stop } = supervise(child, folder, { timeoutMs: START_TIMEOUT_MS })

  const endpoint = `http://127.0.0.1:${ports[0]}`
  const keyed = (prefix = ''): Bucket => ({
    url: `s3://keyed/${prefix}`,
    endpoint,
    credentials: { from: 'secret' },
  })
  const secretsOf = (bucket: Bucket): Record<string, string> =>
    Object.fromEntries(
      bucketSecrets(bucket).map(({ name }, index) => [name, [ACCESS_KEY_ID, SECRET_ACCESS_KEY][index]]),
    )
  const secrets = secretsOf(keyed())
  const { client } = connect(keyed(), secrets)
  const at = (bucket: Bucket, key: string): { Bucket: string; Key: string } => ({
    Bucket: placeOf(bucket).name,
    Key: placeOf(bucket).prefix + key,
  })
  const server: TestS3 = {
    endpoint,
    keyed,
    open: (prefix = '') => ({ url: `s3://public/${prefix}`, endpoint, credentials: { from: 'none' } }),
    secrets,
    variables: Object.fromEntries(
      Object.entries(secrets).map(([name, value]) => [secretVariable(name), value]),
    ),
    client,
    put: async (bucket, key, Body) =>
      void (await client.send(new PutObjectCommand({ ...at(bucket, key), Body }))),
    async get(bucket, key) {
      const { Body } = await client.send(new GetObjectCommand(at(bucket, key)))
      return Buffer.from(await Body!.transformToByteArray())
    },
    async keys({ url }) {
      const bucket = { ...keyed(), url }
      using connection = connect(bucket, secretsOf(bucket))
      const keys: string[] = []
      for await (const page of listObjects(connection)) keys.push(...page.map(({ key }) => key))
      return keys.filter((key) => !key.endsWith('/') && key !== '').sort()
    },
    async unfinished() {
      const { Uploads = [] } = await client.send(new ListMultipartUploadsCommand({ Bucket: 'keyed' }))
      return Uploads.map(({ Key }) => Key!)
    },
    async stop() {
      client.destroy()
      await stop()
    },
  }

  for (const Bucket of ['keyed', 'public'])
    await whenUp(() => client.send(new CreateBucketCommand({ Bucket })))
  // The first write waits until there is a volume for it.
  await server.put(keyed(), 'first', Buffer.alloc(1 << 16))
  await client.send(new DeleteObjectCommand(at(keyed(), 'first')))
  return server
}
