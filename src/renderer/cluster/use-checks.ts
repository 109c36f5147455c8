import { onUnmounted, ref, shallowReactive, watch } from 'vue'
import { type Cluster, CLUSTER_CHECKS, type ClusterCheck } from '../../contract/cluster.ts'
import { type Failure, toFailure } from '../../contract/errors.ts'
import { api } from '../connection/client.ts'
import { useSecrets } from '../feeds/secrets.ts'

/** A connection test. It ends at the first check that fails, and is forgotten when the form changes. */
export function useClusterChecks(cluster: () => Cluster) {
  const secrets = useSecrets()
  const outcomes = shallowReactive(new Map<ClusterCheck, string | Failure>())
  const running = ref<ClusterCheck>()
  let turn = 0

  function stop(): void {
    turn++
    if (running.value) void api.cancelClusterChecks()
    running.value = undefined
  }

  async function start(): Promise<void> {
    const own = ++turn
    outcomes.clear()
    // A password is kept as its field loses the focus, which the click on the button has just taken.
    await secrets.settled()
    for (const check of Object.keys(CLUSTER_CHECKS) as ClusterCheck[]) {
      if (own !== turn) return
      running.value = check
      const outcome = await api.checkCluster(cluster(), check).catch(toFailure)
      if (own !== turn) return
      outcomes.set(check, outcome)
      if (typeof outcome !== 'string') break
    }
    running.value = undefined
  }

  watch(cluster, () => (stop(), outcomes.clear()), { flush: 'sync' })
  onUnmounted(stop)
  return { outcomes, running, start, stop }
}
