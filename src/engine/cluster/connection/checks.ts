import { clusterAddress, type ClusterCheck, clusterLabel } from '../../../contract/cluster.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { inNaturalOrder } from '../../../contract/text.ts'
import { scrubbing } from '../../feeds/scrub.ts'
import { accessTo } from '../ingest/access.ts'
import { testExecutors } from '../ingest/probe.ts'
import { logInTo } from '../session/log-in.ts'
import { knock } from '../session/wire.ts'
import { checkSharing, checkStorage } from './storage-checks.ts'
import { onExecutors, openSession, type Trial } from './trial.ts'

const OLDEST = '3.5'
const TESTED = '4.1'

const CHECKS: Record<ClusterCheck, (trial: Trial) => Promise<string>> = {
  async server({ cluster, secrets }) {
    await logInTo(cluster, secrets, knock)
    const way = clusterAddress(cluster).usesTls ? 'with a certificate that is trusted' : 'without TLS'
    return `${clusterLabel(cluster)} answers, ${way}.`
  },
  async signIn(trial) {
    await (await openSession(trial)).close()
    const { user, httpPath } = clusterAddress(trial.cluster)
    return `Signed in as ${user}, ${httpPath ? 'over HTTP' : 'in binary'}.`
  },
  async version(trial) {
    await using session = await openSession(trial)
    const { version } = session
    if (inNaturalOrder(version, OLDEST) >= 0)
      return `Version ${version}.${version.startsWith(`${TESTED}.`) ? '' : ` Sluice is tested with ${TESTED}.`}`
    throw new SluiceError('unsupported', `This is Spark ${version}, and Sluice needs ${OLDEST} or later.`)
  },
  async executors(trial) {
    await onExecutors(trial, 'SELECT max(id) FROM range(0, 2, 1, 2)')
    return 'They take tasks.'
  },
  storage: checkStorage,
  sharing: checkSharing,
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
  engine: async ({ workspace, cluster, signal }) =>
    testExecutors(await accessTo(workspace, cluster), { signal }),
}

/** Gives what it found, or fails with what is missing. */
export const checkCluster = (check: ClusterCheck, trial: Trial): Promise<string> =>
  scrubbing(trial.secrets, () => CHECKS[check](trial))
