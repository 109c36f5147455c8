import { join } from 'node:path'
import { type Cluster, clusterSecrets, storageBucket } from '../../../contract/cluster.ts'
import { type Bucket, bucketSecrets } from '../../../contract/feeds/bucket.ts'
import type { Secrets } from '../../feeds/kind.ts'
import type { ObjectVersion } from '../../s3/copies.ts'
import { bucketNameOf } from '../../s3/locations.ts'
import type { Workspace } from '../../workspace/workspace.ts'

/** All that a job needs to use a cluster, as plain data. The secrets stay on this computer. */
export interface ClusterAccess {
  cluster: Cluster
  secrets: Secrets
  /** That of the storage comes first. */
  buckets: Bucket[]
  /** By a source's path: the object that executors read in its place. */
  objects: Record<string, ObjectVersion>
  /** Where the workspace notes what it has put in the storage. */
  claims: string
}

export const claimsFolder = (home: string): string => join(home, 'cluster-claims')

export interface Reached {
  objects?: ClusterAccess['objects']
  /** Of an output that executors write. */
  output?: Bucket
}

export async function accessTo(
  { stores }: Workspace,
  cluster: Cluster,
  { objects = {}, output }: Reached = {},
): Promise<ClusterAccess> {
  const firstInEach = new Map(Object.values(objects).map(({ url }) => [bucketNameOf(url), url]))
  const all = [
    storageBucket(cluster) ?? [],
    [...firstInEach.values()].map((url) => stores.buckets.sourceAccessTo(url)),
    output ?? [],
  ].flat()
  const buckets = [...Map.groupBy(all, ({ url }) => bucketNameOf(url)).values()].map(([first]) => first)
  const secrets = await stores.buckets.secrets([
    ...clusterSecrets(cluster),
    ...buckets.flatMap(bucketSecrets),
  ])
  return { cluster, secrets, buckets, objects, claims: claimsFolder(stores.home) }
}
