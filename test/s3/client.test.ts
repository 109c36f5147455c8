import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { bucketSecrets, readBucketUrl } from '../../src/contract/feeds/bucket.ts'
import { bucketSchema } from '../../src/engine/s3/bucket.ts'
import { connect } from '../../src/engine/s3/client.ts'
import { accessKeyOf, profileNames } from '../../src/engine/s3/credentials.ts'
import { testBucket } from '../../src/engine/s3/objects.ts'
import { newFolder } from '../engine/helpers.ts'
import { freePort, place } from '../servers/serve.ts'
import { listing, standIn } from './stand-in.ts'

afterEach(() => vi.unstubAllEnvs())

const KEY = { accessKeyId: 'SYNTHETICID', secretAccessKey: 'synthetic/secret+1' }
const secretsOf = (bucket) =>
  Object.fromEntries(bucketSecrets(bucket).map(({ name }, place) => [name, Object.values(KEY)[place]]))

function fileOf(text) {
  const path = join(newFolder(), 'file')
  writeFileSync(path, text)
  return path
}

// No request is sent here.
test.each(['none', 'secret'])('a client with the key from "%s" is given every setting', async (from) => {
  vi.stubEnv('AWS_REGION', 'eu-north-1')
  vi.stubEnv('AWS_DEFAULTS_MODE', 'mobile')
  vi.stubEnv('AWS_USE_FIPS_ENDPOINT', 'true')
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'other')
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'other')
  const bucket = { url: 's3://data', credentials: { from } }
  using connection = connect(bucket, secretsOf(bucket))
  const { config } = connection.client
  expect(await config.credentials()).toMatchObject(from === 'none' ? { accessKeyId: '' } : KEY)
  expect([await config.region(), await config.defaultsMode(), await config.useFipsEndpoint()]).toEqual([
    'us-east-1',
    'standard',
    false,
  ])
  expect(config).toMatchObject({ endpoint: undefined, ignoreConfiguredEndpointUrls: true })
})

test('a public bucket is asked with no signature, in path style', async () => {
  const { bucket, requests } = await standIn((_, response) => response.end(listing([])))
  await testBucket(bucket, {})
  expect(requests).toHaveLength(1)
  expect(requests[0].url).toMatch(/^\/data\/?\?/)
  expect(requests[0].headers).not.toHaveProperty('authorization')
})

test('without a region, the one that the service names is taken', async () => {
  const server = await standIn(({ headers }, response) =>
    headers.authorization.includes('/eu-west-3/')
      ? response.end(listing([]))
      : response
          .writeHead(301, { 'x-amz-bucket-region': 'eu-west-3' })
          .end('<Error><Code>PermanentRedirect</Code></Error>'),
  )
  const bucket = { ...server.bucket, credentials: { from: 'secret' } }
  expect(await testBucket(bucket, secretsOf(bucket))).toMatch('is empty')
})

test('a typed key is named by its bucket and service', () => {
  const names = [undefined, 'https://a.example', 'http://a.example', 'https://b.example'].flatMap(
    (endpoint) =>
      ['s3://one/x', 's3://two/x'].flatMap((url) =>
        bucketSecrets({ url, endpoint, credentials: { from: 'secret' } }),
      ),
  )
  expect(new Set(names.map(({ name }) => name)).size).toBe(16)
})

test('addresses are checked', () => {
  expect(readBucketUrl('s3://data/a b/%20')).toEqual({ name: 'data', prefix: 'a b/%20/' })
  const isValid = (change) =>
    bucketSchema.safeParse({ url: 's3://data', credentials: { from: 'none' }, ...change }).success
  expect(isValid({ endpoint: 'http://localhost:9000/' })).toBe(true)
  for (const url of ['data', 's3://', 's3://data/../other', 's3://data/a//b', 's3://a@b.c/'])
    expect(isValid({ url }), url).toBe(false)
  for (const endpoint of ['localhost:9000', 'https://me:pw@host', 'ftp://host'])
    expect(isValid({ endpoint }), endpoint).toBe(false)
  expect(isValid({ region: 'x.example/' })).toBe(false)
})

describe('keys', () => {
  const from = (credentials) => accessKeyOf({ url: 's3://data', credentials }, {})

  test.each([
    '\ufeffAccess key ID,Secret access key\r\nSYNTHETICID,synthetic/secret+1\r\n',
    'User name,Password,Access key ID,Secret access key,Console login link\nann,"a,""b",SYNTHETICID,synthetic/secret+1,x\n',
    'User name,Password,Access key ID,Secret access key\nann,,SYNTHETICID,synthetic/secret+1\n',
    'AWSAccessKeyId=SYNTHETICID\r\nAWSSecretKey=synthetic/secret+1',
  ])('come from the console’s file %#', (text) => {
    expect(from({ from: 'csv', path: fileOf(text) })).toEqual(KEY)
  })

  test.each(['', 'a,b\n1,2', 'Access key ID,Secret access key\na,b\nc,d'])(
    'are not guessed from %j',
    (text) => {
      expect(() => from({ from: 'csv', path: fileOf(text) })).toThrow('does not hold exactly one access key')
    },
  )

  test('come from a profile only if it holds them itself', () => {
    const keys = 'aws_access_key_id = SYNTHETICID\naws_secret_access_key=synthetic/secret+1 # ours\n'
    vi.stubEnv(
      'AWS_SHARED_CREDENTIALS_FILE',
      fileOf(`[work]\n${keys}aws_session_token = t==\n[role]\n${keys}`),
    )
    vi.stubEnv(
      'AWS_CONFIG_FILE',
      fileOf(
        `[profile home]\n${keys}[profile role]\nrole_arn = x\n[profile run]\ncredential_process = true\n[sso-session s]\n${keys}`,
      ),
    )
    expect(profileNames()).toEqual(['home', 'work'])
    expect(from({ from: 'profile', profile: 'work' })).toEqual({ ...KEY, sessionToken: 't==' })
    for (const profile of ['role', 'run'])
      expect(() => from({ from: 'profile', profile })).toThrow('has no access key of its own')
    expect(() => from({ from: 'profile', profile: 'none' })).toThrow('There is no profile “none”')
  })
})

describe('failures', () => {
  test.each([
    [404, 'NoSuchBucket', 'There is no bucket “data”'],
    [403, 'AccessDenied', 'does not let this key list s3://data/'],
    [403, 'RequestTimeTooSkewed', 'clock is too far'],
    [403, 'InvalidAccessKeyId', 'does not know the access key ID'],
    [403, 'SignatureDoesNotMatch', 'refused the secret access key'],
    [301, 'PermanentRedirect', 'is in the region eu-west-3'],
    [400, 'AuthorizationHeaderMalformed', 'is in the region eu-west-3'],
    [409, 'Odd', 'about ••• (Odd, HTTP 409)'],
  ])('%i %s', async (status, code, words) => {
    const server = await standIn((_, response) =>
      response
        .writeHead(status, { 'x-amz-bucket-region': 'eu-west-3' })
        .end(`<Error><Code>${code}</Code><Message>about ${KEY.accessKeyId}</Message></Error>`),
    )
    const bucket = { ...server.bucket, region: 'us-west-2', credentials: { from: 'secret' } }
    await expect(testBucket(bucket, secretsOf(bucket))).rejects.toThrow(words)
  })

  test('a web page is not taken for an empty bucket', async () => {
    const { bucket } = await standIn((_, response) => response.end('<html><body>Welcome</body></html>'))
    await expect(testBucket(bucket, {})).rejects.toThrow('is not one that S3 would give')
  })

  test('nothing listens', async () => {
    const bucket = {
      url: 's3://data',
      endpoint: `http://127.0.0.1:${await freePort()}`,
      credentials: { from: 'none' },
    }
    await expect(testBucket(bucket, {})).rejects.toThrow('cannot be reached: the connection was refused')
  })

  test('a certificate is verified, whatever the environment says', async () => {
    const { folder } = await place(true)
    const [key, cert] = ['key', 'crt'].map((ending) => readFileSync(join(folder, `server.${ending}`)))
    rmSync(folder, { recursive: true })
    const server = createServer({ key, cert }, (_, response) => response.end(listing([]))).listen(
      0,
      '127.0.0.1',
    )
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0')
    const bucket = {
      url: 's3://data',
      endpoint: `https://127.0.0.1:${server.address().port}`,
      credentials: { from: 'none' },
    }
    await expect(testBucket(bucket, {})).rejects.toThrow('is not trusted')
  })
})
