import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { type Cluster, clusterLabel, sameCluster, type SavedCluster } from '../../contract/cluster.ts'
import { api } from '../connection/client.ts'
import { useToasts } from '../ui/toasts.ts'

/** The saved clusters, and the dialog that changes them. */
export const useClusters = defineStore('clusters', () => {
  const toasts = useToasts()
  const saved = shallowRef<SavedCluster[]>([])
  /** Set while the dialog is open. `use` is given the cluster that it saves. */
  const editing = shallowRef<{ start?: Cluster; use?(cluster: Cluster): void }>()

  const refresh = async (): Promise<unknown> => (saved.value = await api.documents('cluster'))
  // A command may have saved one. A workspace that does not open says so itself.
  const refreshQuietly = (): Promise<unknown> => refresh().catch(console.warn)
  window.addEventListener('focus', refreshQuietly)
  void refreshQuietly()

  const find = (cluster?: Cluster): SavedCluster | undefined =>
    saved.value.find((other) => sameCluster(other.cluster, cluster))
  const nameOf = (cluster: Cluster): string => find(cluster)?.id ?? clusterLabel(cluster)

  /** A recipe may name one that is not saved. */
  const choicesWith = (own?: Cluster): SavedCluster[] =>
    own && !find(own) ? [...saved.value, { id: nameOf(own), cluster: own }] : saved.value

  async function save(next: SavedCluster, replaced?: string): Promise<void> {
    await api.saveDocument('cluster', next)
    if (replaced !== undefined && replaced !== next.id) await api.removeDocuments('cluster', [replaced])
    await refresh()
  }

  const remove = (name: string): Promise<unknown> =>
    toasts.attempt('The cluster was not removed', () => api.removeDocuments('cluster', [name]).then(refresh))

  return { saved, editing, find, nameOf, choicesWith, save, remove }
})
