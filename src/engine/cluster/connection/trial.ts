import type { Cluster } from '../../../contract/cluster.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { Secrets } from '../../feeds/kind.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { SparkError } from '../session/faults.ts'
import type { SparkRow } from '../session/rows.ts'
import { openSpark, type SparkSession } from '../session/session.ts'

/** What a check of a connection test works with. */
export interface Trial {
  workspace: Workspace
  cluster: Cluster
  secrets: Secrets
  signal: AbortSignal
  /** How long a task may wait for an executor. */
  patienceMs?: number
}

/** A cluster that scales may first have to start one. */
const PATIENCE_MS = 120_000

export const openSession = ({ cluster, secrets, signal }: Trial): Promise<SparkSession> =>
  openSpark(cluster, secrets, { signal })

/** Spark would wait for ever for an executor. A refusal is put into the words of `explain`. */
export async function onExecutors(
  trial: Trial,
  sql: string,
  explain?: (error: SparkError) => SluiceError,
): Promise<SparkRow[]> {
  const { signal, patienceMs = PATIENCE_MS } = trial
  await using session = await openSession(trial)
  const deadline = AbortSignal.timeout(patienceMs)
  try {
    return (await session.run(sql, { signal: AbortSignal.any([signal, deadline]) })).rows
  } catch (error) {
    if (error instanceof SparkError) throw explain?.(error) ?? error
    if (!deadline.aborted) throw error
    throw new SluiceError('not-found', `No executor took a task within ${patienceMs / 1000} seconds.`, {
      advice:
        'Check that the cluster has workers with free cores and memory, and that no other job holds them all.',
    })
  }
}
