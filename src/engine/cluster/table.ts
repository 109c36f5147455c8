import { join } from 'node:path'
import type { Cluster } from '../../contract/cluster.ts'
import { SluiceError } from '../../contract/errors.ts'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'

/** A Parquet file with no rows, in the workspace folder of a table whose rows are on a cluster. It gives their schema. */
const OUTLINE_FILE = 'outline.parquet'

export const outlineOf = ({ folder }: { folder: string }): string => join(folder, OUTLINE_FILE)

/** Parquet parts of one schema, which hold a table's rows in their order. */
export interface ClusterParts {
  cluster: Cluster
  /** As Spark names it. It holds these parts and no others, and never changes. */
  folder: string
  parts: { name: string; rows: number }[]
}

export function notOnThisComputer({ cluster }: ClusterParts): SluiceError {
  return new SluiceError(
    'unsupported',
    `This needs the rows on this computer, and they are on the cluster ${cluster.url}.`,
    { advice: 'Open the source with “Run on: this computer”.' },
  )
}

/** A path or an `s3://` URL as Spark names it. */
export const sparkPathOf = (location: string): string =>
  isBucketUrl(location) ? location.replace('s3:', 's3a:') : `file:${location}`

export const locationOf = (sparkPath: string): string =>
  sparkPath.replace(/^file:/, '').replace(/^s3a:/, 's3:')
