import { defineStore } from 'pinia'
import { computed, shallowRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { Source } from '../../contract/recipe.ts'
import { useClusters } from '../cluster/clusters.ts'
import { api } from '../connection/client.ts'
import { useToasts } from '../ui/toasts.ts'
import { sourceName } from './describe.ts'
import { datasetTitle, type OpenSite, openSites, siteOf } from './sites.ts'
import { SCREEN_TITLES, type Tab, useTabs } from './tabs.ts'

export const useDatasets = defineStore('datasets', () => {
  const clusters = useClusters()
  const tabs = useTabs()
  const toasts = useToasts()
  const all = shallowRef<Dataset[]>([])
  const byId = computed(() => new Map(all.value.map((dataset) => [dataset.id, dataset])))
  const sites = computed(() => openSites(all.value).toSorted((a, b) => a.name.localeCompare(b.name, 'en')))

  const siteWith = (posts: Dataset): OpenSite =>
    sites.value.find((site) => site.posts.id === posts.id) ?? { ...siteOf(posts), posts }

  /** A source may be open both here and on a cluster. */
  const placed = (title: string, { cluster }: Source): string =>
    cluster ? `${title} on ${clusters.nameOf(cluster)}` : title

  function tabTitle({ id, source, page }: Tab): string {
    if (page) return source.category?.name ?? sourceName(source)
    const dataset = byId.value.get(id)
    return SCREEN_TITLES.get(id) ?? placed(dataset ? datasetTitle(dataset) : sourceName(source), source)
  }

  async function refresh(): Promise<void> {
    all.value = await api.datasets()
  }

  async function remove(ids: string[]): Promise<void> {
    for (const id of ids) tabs.close(id)
    await toasts.attempt('Nothing was removed', () => api.removeDatasets(ids).then(refresh))
  }

  async function rename({ id }: Dataset, column: Column, name: string): Promise<void> {
    await toasts.attempt('The column was not renamed', () =>
      api.renameColumn(id, column.sourceName, name).then(refresh),
    )
  }

  return { all, byId, sites, siteWith, placed, tabTitle, refresh, remove, rename }
})
