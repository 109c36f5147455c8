import { computed, type ComputedRef } from 'vue'
import { useCatalog } from '../catalog/catalog.ts'
import { useFeedDrafts } from '../feeds/drafts.ts'
import { fileName } from '../ui/format.ts'

/** What closing the window would lose, such as `the feed Orders`. All else is saved as it is changed. */
export function useUnsavedEdits(): ComputedRef<string[]> {
  const [catalog, feeds] = [useCatalog(), useFeedDrafts()]
  return computed(() => [
    ...feeds.listed.filter(({ id }) => feeds.isUnsaved(id)).map(({ name }) => `the feed ${name}`),
    ...[...catalog.drafts.keys()].map((store) => `the rules of ${fileName(store)}`),
  ])
}
