import type { TextFile } from '../desktop.ts'
import { SluiceError } from '../errors.ts'
import type { SecretNeed } from './feed.ts'

/** A prefix in an S3 bucket. Keys that are typed in are a secret, and never part of this. */
export interface Bucket {
  /** `s3://BUCKET/PREFIX` */
  url: string
  /** For a service other than Amazon's. */
  endpoint?: string
  region?: string
  credentials:
    | { from: 'none' | 'secret' }
    | { from: 'profile'; profile: string }
    /** The file that the AWS console saves for a new access key. */
    | { from: 'csv'; path: string }
}

export const newBucket = (): Bucket => ({ url: '', credentials: { from: 'secret' } })

export const isBucketUrl = (text: string): boolean => text.startsWith('s3://')

export interface BucketPlace {
  name: string
  /** Empty, or ending in `/`. */
  prefix: string
}

/** As in the AWS command line, all after the bucket's name is the key as it stands, with no escapes. */
export function readBucketUrl(url: string): BucketPlace | undefined {
  const [, name, path = ''] = /^s3:\/\/([a-z\d][\w.-]{1,253}[a-z\d])(?:\/(.*))?$/is.exec(url) ?? []
  if (!name || /(^|\/)(\.\.?(\/|$)|\/)/.test(path)) return undefined
  return { name, prefix: path === '' || path.endsWith('/') ? path : `${path}/` }
}

export const BUCKET_URL_FAULT =
  'must be s3://BUCKET or s3://BUCKET/PREFIX, with a name between each two slashes'
export const ENDPOINT_FAULT = 'must be https://HOST or https://HOST:PORT; or http://…, which is not encrypted'

export function placeOf({ url }: Pick<Bucket, 'url'>): BucketPlace {
  const place = readBucketUrl(url)
  if (!place) throw new SluiceError('usage', `The bucket’s address ${BUCKET_URL_FAULT}.`)
  return place
}

/** In its one spelling, or undefined if the text is no endpoint. */
export function readEndpoint(text: string): string | undefined {
  const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null
  if (!url || url.username || url.password || url.search || url.hash) return undefined
  return url.href.replace(/\/$/, '')
}

/** The address of an object, or of the prefix itself. */
export function objectUrl(bucket: Pick<Bucket, 'url'>, key = ''): string {
  const { name, prefix } = placeOf(bucket)
  return `s3://${name}/${prefix}${key}`
}

export const bucketLabel = ({ url, endpoint }: Bucket): string => (endpoint ? `${url} at ${endpoint}` : url)

/** The access key's ID and its secret, in that order, if they are typed in. */
export function bucketSecrets({ url, endpoint, credentials }: Bucket): SecretNeed[] {
  const name = readBucketUrl(url)?.name
  const service = endpoint ? readEndpoint(endpoint) : 'Amazon S3'
  if (credentials.from !== 'secret' || !name || !service) return []
  return ['Access key ID', 'Secret access key'].map((part) => ({
    name: `${part} ${name} ${service}`,
    label: `${part} for ${name} at ${service}`,
  }))
}

export interface S3Api {
  /** The names of the profiles that have keys in the shared AWS files. */
  s3Profiles(): Promise<string[]>
  /** The places that were last written to, the latest first, and then the stores. */
  knownBuckets(): Promise<Bucket[]>
  /** Lists a prefix as a store, or changes how that is reached, once it has answered. Gives the store, unscanned. */
  addBucket(bucket: Bucket): Promise<string>
  /** Gives the path of an up-to-date copy of one of a store's objects. */
  fetchObject(store: string, key: string): Promise<string>
  /** Remembers how a prefix is reached, and gives the `Output.path` of a name in it. */
  chooseDestination(bucket: Bucket, name: string): Promise<string>
  /** The last file goes up last. Without `replace`, one that is there makes it fail as `exists`. */
  publishFiles(bucket: Bucket, files: TextFile[], replace: boolean): Promise<void>
  /** Publishes a store's rules and settings. */
  publishCatalog(store: string, bucket: Bucket, replace: boolean): Promise<void>
}
