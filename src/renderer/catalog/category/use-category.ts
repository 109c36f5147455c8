import { computed, shallowRef } from 'vue'
import type { CategoryName, CategorySettings } from '../../../contract/catalog.ts'
import { mergeReadOptions, type ReadOptions } from '../../../contract/recipe.ts'
import { api } from '../../connection/client.ts'
import { useQuery } from '../../connection/use-query.ts'
import { columnOptions } from '../../opening/reading.ts'
import { useCatalog } from '../catalog.ts'

export type Category = ReturnType<typeof useCategory>

/** A category's summary and probe, kept current, and the ways to change its settings. */
export function useCategory(name: CategoryName) {
  const catalog = useCatalog()
  const store = computed(() => catalog.byPath.get(name.store))
  /** Differs whenever an answer about the category may. */
  const version = (): unknown => [store.value?.revision, store.value?.state]
  const canRead = computed(() => store.value?.state === 'online' && Boolean(catalog.totals(name)?.files))

  const summary = useQuery(version, () => api.category(name))
  const probe = useQuery(version, () => (canRead.value ? api.probeCategory(name) : undefined))

  /** Shows a change while it is being saved, and takes it back if that fails. */
  const pending = shallowRef<CategorySettings>()
  const settings = computed(() => pending.value ?? summary.result.value?.settings ?? { read: {} })

  const isSaving = computed(() => pending.value !== undefined)
  /** The probe also lists those that are left out. */
  const columns = computed(() =>
    probe.result.value?.columns.filter(
      ({ sourceName }) => !columnOptions(settings.value.read, sourceName).leaveOut,
    ),
  )

  async function save(next: CategorySettings): Promise<boolean> {
    pending.value = next
    const done = await catalog.change('The settings were not saved', async () => {
      // A mistyped zone or encoding is refused here, rather than saved to fail every later read.
      if (probe.result.value) await api.probeCategory(name, next)
      if (pending.value !== next) return
      await api.setCategorySettings(name, next)
      summary.result.value = await api.category(name)
    })
    if (pending.value === next) pending.value = undefined
    return done
  }

  const changeRead = (change: ReadOptions): Promise<boolean> =>
    save({ ...settings.value, read: mergeReadOptions(settings.value.read, change) })

  return { name, version, canRead, summary, probe, columns, settings, isSaving, save, changeRead }
}
