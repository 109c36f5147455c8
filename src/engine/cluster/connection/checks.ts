import { type Cluster, clusterAddress, type ClusterCheck, clusterLabel } from '../../../contract/cluster.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { scrubbing } from '../../feeds/scrub.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { SparkError } from '../session/faults.ts'
import { logInTo } from '../session/log-in.ts'
import type { SparkRow } from '../session/rows.ts'
import { openSpark, type SparkSession } from '../session/session.ts'
import { knock } from '../session/wire.ts'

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
const OLDEST = '3.5'
const TESTED = '4.1'
const { compare } = new Intl.Collator('en', { numeric: true })

const open = ({ cluster, secrets, signal }: Trial): Promise<SparkSession> =>
  openSpark(cluster, secrets, { signal })

/** Spark waits for ever for an executor. A refusal is put into the words of `explain`. */
async function onExecutors(
  trial: Trial,
  sql: string,
  explain?: (error: SparkError) => SluiceError,
): Promise<SparkRow[]> {
  const { signal, patienceMs = PATIENCE_MS } = trial
  await using session = await open(trial)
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

const CHECKS: Record<ClusterCheck, (trial: Trial) => Promise<string>> = {
  async server({ cluster, secrets }) {
    await logInTo(cluster, secrets, knock)
    const way = clusterAddress(cluster).usesTls ? 'with a certificate that is trusted' : 'without TLS'
    return `${clusterLabel(cluster)} answers, ${way}.`
  },
  async signIn(trial) {
    await (await open(trial)).close()
    const { user, httpPath } = clusterAddress(trial.cluster)
    return `Signed in as ${user}, ${httpPath ? 'over HTTP' : 'in binary'}.`
  },
  async version(trial) {
    await using session = await open(trial)
    const { version } = session
    if (compare(version, OLDEST) >= 0)
      return `Version ${version}.${version.startsWith(`${TESTED}.`) ? '' : ` Sluice is tested with ${TESTED}.`}`
    throw new SluiceError('unsupported', `This is Spark ${version}, and Sluice needs ${OLDEST} or later.`)
  },
  async executors(trial) {
    await onExecutors(trial, 'SELECT max(id) FROM range(0, 2, 1, 2)')
    return 'They take tasks.'
  },
  async transform(trial) {
    await onExecutors(
      trial,
      "SELECT TRANSFORM(id) USING 'cat' AS (id) FROM range(1)",
      ({ message }) =>
        new SluiceError('unsupported', `The cluster does not run SELECT TRANSFORM. ${message}`, {
          advice:
            'Sluice starts its engine on the executors that way. Ask the cluster’s administrator to allow it.',
        }),
    )
    return 'The executors may run a program.'
  },
}

/** Gives what it found, or fails with what is missing. */
export const checkCluster = (check: ClusterCheck, trial: Trial): Promise<string> =>
  scrubbing(trial.secrets, () => CHECKS[check](trial))
