import type { WorkspaceUsage } from '../../contract/api.ts'
import { api } from '../connection/client.ts'
import { type Query, useQuery } from '../connection/use-query.ts'
import { useDatasets } from '../datasets/datasets.ts'

/** The workspace's disk use, measured again whenever a dataset is read or removed, or `also` changes. */
export function useUsage(also?: () => unknown): Query<WorkspaceUsage> {
  const datasets = useDatasets()
  return useQuery(
    () => [datasets.all.map(({ revision }) => revision).toSorted(), also?.()],
    () => api.workspaceUsage(),
  )
}
