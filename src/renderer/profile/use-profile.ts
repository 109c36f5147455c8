import { promiseTimeout } from '@vueuse/core'
import type { Column } from '../../contract/columns.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { api } from '../connection/client.ts'
import { type Query, useQuery } from '../connection/use-query.ts'
import { useView } from '../view/use-view.ts'
import { useProfileCache } from './profile-cache.ts'

/** A column that is scrolled past within this time is never profiled. */
const LINGER_MS = 80

/** A column's profile, for as long as the calling component is shown. `focused` is `filtered`, but goes first. */
export function useProfile(
  column: () => Column,
  rows: 'whole' | 'filtered' | 'focused',
): Query<ColumnProfile> {
  const { view, unfiltered, version } = useView()
  const cache = useProfileCache()

  return useQuery(
    () => ({
      view: rows === 'whole' ? unfiltered.value : { ...view.value, sort: [] },
      name: column().name,
      // Renames can hand one name from column to column.
      identity: [version.value, column().sourceName],
    }),
    async (request, overtaken) => {
      const key = JSON.stringify(request)
      const fetch = (lane: string): Promise<ColumnProfile> =>
        cache.get(key, () => api.profile(request.view, request.name, lane))
      if (rows === 'focused') return fetch('profile')
      return cache.peek(key) ?? promiseTimeout(LINGER_MS).then(() => cache.inTurn(fetch, overtaken))
    },
  )
}
