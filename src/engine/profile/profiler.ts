import { totalmem } from 'node:os'
import { join } from 'node:path'
import type { ColumnProfile } from '../../contract/view.ts'
import type { Clusters } from '../cluster/query/clusters.ts'
import type { Database } from '../query/database.ts'
import { Relation } from '../query/relation.ts'
import type { StoredDataset } from '../workspace/stored-dataset.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** A quarter of the memory that the machine, or a limit on the process, leaves it, up to 4 GB. */
export const queryMegabytes = (): number =>
  Math.min(4096, Math.min(totalmem(), process.constrainedMemory() || Infinity) / 4e6)

/** A job's is held to a job's share of memory. */
export async function openQueryDatabase(
  folder: string,
  clusters: Clusters,
  isForJob = false,
): Promise<Database> {
  const { Database, JOB_MEGABYTES } = await import('../query/database.ts')
  return Database.open(
    join(folder, isForJob ? 'job-spill' : 'spill'),
    isForJob ? JOB_MEGABYTES : queryMegabytes(),
    undefined,
    clusters,
  )
}

/** A column's profile. That of a whole dataset is worked out once and kept, so often no database is needed. */
export async function profileColumn(
  workspace: Workspace,
  dataset: StoredDataset,
  name: string,
  where: string | null,
  withDatabase: (work: (database: Database) => Promise<ColumnProfile>) => Promise<ColumnProfile>,
  signal?: AbortSignal,
): Promise<ColumnProfile> {
  const sourceName = dataset.columns.find((column) => column.name === name)?.sourceName ?? ''
  const stored = !where && workspace.profile(dataset.revision, sourceName)
  if (stored) return stored
  const relation = new Relation(dataset)
  const { profileByQuery } = await import('./from-query.ts')
  const profile = await withDatabase((database) =>
    profileByQuery(database, relation.from, where, relation.column(name), signal),
  )
  if (!where) workspace.saveProfile(dataset.revision, sourceName, profile)
  return profile
}
