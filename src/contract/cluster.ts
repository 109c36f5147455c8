import { SluiceError } from './errors.ts'
import { type Bucket, BUCKET_URL_FAULT, bucketSecrets, isBucketUrl, readBucketUrl } from './feeds/bucket.ts'
import type { SecretNeed } from './feeds/feed.ts'
import { type Endpoint, hostAndPort, passwordAt, readUrl, type Server } from './feeds/server.ts'

/**
 * A Spark Thrift Server, and the storage that both sides reach. Its `url` is `spark://USER@HOST:PORT`, followed by the
 * server's path, such as `/cliservice`, if it speaks HTTP.
 */
export interface Cluster extends Server {
  /** A folder that has the same path on every machine, or `s3://BUCKET/PREFIX`. Sluice keeps its tables below it. */
  storage: string
  /** How this computer reaches storage that is in S3. */
  s3?: Omit<Bucket, 'url'>
}

export interface ClusterAddress extends Endpoint {
  /** Empty for the binary transport. */
  httpPath: string
}

const THRIFT_PORTS = { binary: 10000, http: 10001 }

/** Gives what is wrong instead, as the end of a sentence. */
export function readClusterAddress({ url, tls }: Server): ClusterAddress | string {
  const parsed = URL.parse(url)
  if (parsed?.protocol !== 'spark:') return 'must be spark://USER@HOST:PORT, and end in /PATH for HTTP'
  const named = readUrl(parsed, tls)
  if (typeof named === 'string') return named
  const { user, host, usesTls, path } = named
  if (!user) return 'must name a user, as in spark://USER@HOST:PORT'
  const port = named.port || THRIFT_PORTS[path ? 'http' : 'binary']
  return { user, host, port, usesTls, httpPath: path && parsed.pathname }
}

export function clusterAddress(cluster: Server): ClusterAddress {
  const address = readClusterAddress(cluster)
  if (typeof address === 'string') throw new SluiceError('usage', `The cluster’s address ${address}.`)
  return address
}

export const clusterLabel = (cluster: Server): string => hostAndPort(clusterAddress(cluster))

export function clusterPassword(cluster: Server): SecretNeed | undefined {
  const address = readClusterAddress(cluster)
  return typeof address === 'string' ? undefined : passwordAt('spark', address, cluster.caFile)
}

/** What is wrong with a cluster's `storage`, as the end of a sentence. */
export function storageFault(storage: string): string | undefined {
  if (isBucketUrl(storage)) return readBucketUrl(storage) ? undefined : BUCKET_URL_FAULT
  return /^\/[^\0]+$/.test(storage) ? undefined : 'must be the full path of a folder, or s3://BUCKET/PREFIX'
}

/** Undefined if the storage is a folder. */
export const storageBucket = ({ storage, s3 }: Cluster): Bucket | undefined =>
  isBucketUrl(storage) ? { credentials: { from: 'none' }, ...s3, url: storage } : undefined

/** The password, and the keys of storage in S3. */
export function clusterSecrets(cluster: Cluster): SecretNeed[] {
  const [password, bucket] = [clusterPassword(cluster), storageBucket(cluster)]
  return [...(password ? [password] : []), ...(bucket ? bucketSecrets(bucket) : [])]
}

/** Whether both name one place, which is this computer for undefined. */
export const sameCluster = (a?: Cluster, b?: Cluster): boolean =>
  a?.url === b?.url && a?.storage === b?.storage

export interface SavedCluster {
  /** Its name. */
  id: string
  cluster: Cluster
}

/** In the order that they are made, since each needs those before it. */
export const CLUSTER_CHECKS = {
  server: 'Server',
  signIn: 'Sign-in',
  version: 'Spark',
  executors: 'Executors',
  storage: 'Storage, from here',
  sharing: 'Storage, from the executors',
  transform: 'TRANSFORM',
  engine: 'Sluice’s engine',
} as const
export type ClusterCheck = keyof typeof CLUSTER_CHECKS

export interface ClusterApi {
  /** Gives what it found, or fails with what is missing. */
  checkCluster(cluster: Cluster, check: ClusterCheck): Promise<string>
  cancelClusterChecks(): Promise<void>
}
