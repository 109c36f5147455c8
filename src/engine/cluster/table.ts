import type { Cluster } from '../../contract/cluster.ts'

/** A Parquet file with no rows, in the workspace folder of a table whose rows are on a cluster. It gives their schema. */
export const OUTLINE_FILE = 'outline.parquet'

/** Parquet parts of one schema, which hold a table's rows in their order. */
export interface ClusterParts {
  cluster: Cluster
  /** As Spark names it. It holds these parts and no others, and never changes. */
  folder: string
  parts: { name: string; rows: number }[]
}
