import { type ClusterApi, clusterSecrets } from '../../../contract/cluster.ts'
import type { Services } from '../../services.ts'

export function createClusterApi({ workspace, secrets }: Services): ClusterApi {
  let stop = new AbortController()
  return {
    async checkCluster(cluster, check) {
      const { signal } = stop
      const { checkCluster } = await import('./checks.ts')
      // So that a missing key is the storage's fault, and not the server's.
      const needs = clusterSecrets(cluster).map((need) => ({ ...need, isOptional: true }))
      return checkCluster(check, { workspace, cluster, secrets: await secrets(needs), signal })
    },
    async cancelClusterChecks() {
      stop.abort()
      stop = new AbortController()
    },
  }
}
