import { S3Client, type S3ClientConfig } from '@aws-sdk/client-s3'
import { SluiceError } from '../../contract/errors.ts'
import { type Bucket, ENDPOINT_FAULT, placeOf, readEndpoint } from '../../contract/feeds/bucket.ts'
import type { Secrets } from '../feeds/kind.ts'
import { scrubbing } from '../feeds/scrub.ts'
import { type AccessKey, accessKeyOf } from './credentials.ts'
import { worded } from './failures.ts'

const CONNECT_TIMEOUT_MS = 10_000
const SILENCE_TIMEOUT_MS = 60_000

/** Every setting that the SDK would otherwise seek in the environment, the shared files or the instance metadata. */
function clientConfig({ endpoint, region }: Bucket, key: AccessKey | undefined): S3ClientConfig {
  const address = endpoint && readEndpoint(endpoint)
  if (endpoint !== undefined && !address) throw new SluiceError('usage', `The endpoint ${ENDPOINT_FAULT}.`)
  return {
    // The SDK has no anonymous mode: it needs some key, and a signer that does not use it.
    credentials: key ? { ...key } : { accessKeyId: '', secretAccessKey: '' },
    ...(!key && { signer: { sign: async (request) => request } }),
    endpoint: address,
    ignoreConfiguredEndpointUrls: true,
    forcePathStyle: Boolean(address),
    region: region ?? 'us-east-1',
    followRegionRedirects: region === undefined,
    defaultsMode: 'standard',
    retryMode: 'standard',
    maxAttempts: 3,
    useArnRegion: false,
    useDualstackEndpoint: false,
    useFipsEndpoint: false,
    disableS3ExpressSessionAuth: true,
    authSchemePreference: ['sigv4'],
    sigv4aSigningRegionSet: [],
    userAgentAppId: 'sluice',
    // Many other services refuse Amazon's newer checksums. The signature covers each body's SHA-256.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: {
      connectionTimeout: CONNECT_TIMEOUT_MS,
      socketTimeout: SILENCE_TIMEOUT_MS,
      httpsAgent: { rejectUnauthorized: true },
    },
  }
}

export interface Connection extends Disposable {
  bucket: Bucket
  client: S3Client
  /** Names an object below the prefix, as the SDK's commands want it. */
  at(key: string): { Bucket: string; Key: string }
  /** Gives a failure of the work our words, without the secrets. `key` is the object that it is about. */
  attempt<Result>(
    action: 'list' | 'read' | 'write',
    key: string,
    work: () => Promise<Result>,
  ): Promise<Result>
}

/** Sends nothing yet. */
export function connect(bucket: Bucket, secrets: Secrets): Connection {
  const { name, prefix } = placeOf(bucket)
  const accessKey = accessKeyOf(bucket, secrets)
  const client = new S3Client(clientConfig(bucket, accessKey))
  return {
    bucket,
    client,
    at: (key) => ({ Bucket: name, Key: prefix + key }),
    attempt: (action, key, work) =>
      scrubbing({ ...accessKey }, () =>
        work().catch((error) => Promise.reject(worded(error, bucket, action, key))),
      ),
    [Symbol.dispose]: () => client.destroy(),
  }
}
