import { computed, type ComputedRef } from 'vue'
import { api } from '../connection/client.ts'
import { type Query, useQuery } from '../connection/use-query.ts'
import { formatCount, plural } from '../ui/format.ts'
import { useView } from './use-view.ts'

/** How many rows pass the filters: undefined while they are being counted. */
export function useRowCount(): {
  count: ComputedRef<number | undefined>
  summary: ComputedRef<string>
} & Pick<Query<number>, 'failure' | 'retry'> {
  const { dataset, view, isFiltered } = useView()
  const { result, loading, failure, retry } = useQuery(
    () => ({ unsorted: { ...view.value, sort: [] }, revision: dataset.value.revision }),
    ({ unsorted }) => (isFiltered.value ? api.count(unsorted, 'count') : dataset.value.rows.kept),
  )
  const count = computed(() =>
    isFiltered.value ? (loading.value ? undefined : result.value) : dataset.value.rows.kept,
  )
  const summary = computed(() => {
    const all = plural(dataset.value.rows.kept, 'row')
    if (count.value === undefined) return failure.value ? '' : `Searching ${all}…`
    return isFiltered.value ? `${formatCount(count.value)} of ${all}` : all
  })
  return { count, summary, failure, retry }
}
