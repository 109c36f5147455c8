import { defineStore } from 'pinia'
import { computed, shallowRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { api } from '../connection/client.ts'
import { useToasts } from '../ui/toasts.ts'
import { useTabs } from './tabs.ts'

export const useDatasets = defineStore('datasets', () => {
  const tabs = useTabs()
  const toasts = useToasts()
  const all = shallowRef<Dataset[]>([])
  const byId = computed(() => new Map(all.value.map((dataset) => [dataset.id, dataset])))

  async function refresh(): Promise<void> {
    all.value = await api.datasets()
  }

  async function remove(ids: string[]): Promise<void> {
    for (const id of ids) tabs.close(id)
    await toasts.attempt('Nothing was removed', () => api.removeDatasets(ids).then(refresh))
  }

  async function rename({ id }: Dataset, { sourceName }: Column, name: string): Promise<void> {
    await toasts.attempt('The column was not renamed', () =>
      api.renameColumn(id, sourceName, name).then(refresh),
    )
  }

  return { all, byId, refresh, remove, rename }
})
