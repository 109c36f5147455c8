import { computed, type ComputedRef } from 'vue'
import { api } from '../connection/client.ts'
import { type Query, useQuery } from '../connection/use-query.ts'
import { counted, formatCount } from '../ui/format.ts'
import { useView } from './use-view.ts'

/** How many rows pass the filters: undefined while they are being counted. */
export function useRowCount(): {
  count: ComputedRef<number | undefined>
  summary: ComputedRef<string>
} & Pick<Query<number>, 'failure' | 'retry'> {
  const { view, version, isFiltered, total } = useView()
  const passing = useQuery(
    () => ({ unsorted: { ...view.value, sort: [] }, version: version.value }),
    ({ unsorted }) => (isFiltered.value ? api.count(unsorted, 'count') : undefined),
  )
  const count = computed(() =>
    isFiltered.value ? (passing.loading.value ? undefined : passing.result.value) : total.rows.value,
  )
  const failure = computed(() => total.failure.value ?? passing.failure.value)
  const summary = computed(() => {
    if (total.rows.value === undefined) return failure.value ? '' : 'Counting rows…'
    const all = counted(total.rows.value, 'row')
    if (count.value === undefined) return failure.value ? '' : `Searching ${all}…`
    return isFiltered.value ? `${formatCount(count.value)} of ${all}` : all
  })
  return { count, summary, failure, retry: () => (total.retry(), passing.retry()) }
}
