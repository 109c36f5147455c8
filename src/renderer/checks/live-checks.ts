import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { useTabs } from '../datasets/tabs.ts'
import { useJobs } from '../jobs/jobs.ts'
import { useReading } from '../opening/reading.ts'
import { useView } from '../view/use-view.ts'
import { versionOf } from './checks.ts'
import { provideChecks } from './context.ts'

/** Backs the views of the checks below with the engine, for the tab's dataset. */
export function provideLiveChecks(): void {
  const { dataset, update } = useView()
  const [tabs, jobs, reading] = [useTabs(), useJobs(), useReading()]

  function source<Request, Result>(ask: (id: string, request: Request) => Promise<Result>) {
    return (request: () => Request) =>
      useQuery(
        () => ({ asked: request(), version: versionOf(dataset.value) }),
        ({ asked }) => ask(dataset.value.id, asked),
      )
  }

  provideChecks({
    useDrift: source((id, paging) => api.driftMatrix(id, paging)),
    useFiles: source((id, { search, ...paging }) => api.fileRows(id, search, paging)),
    useListing: source((id, { listing, ...paging }) => api.listedRows(id, listing, paging)),
    live: {
      showRows(mark, label) {
        tabs.showRows(dataset.value, {
          selection: { report: 'checks', revision: dataset.value.revision, mark, label },
        })
        // Duplicates come in an order of their own, which puts them side by side.
        if (mark.kind === 'duplicates') update({ sort: [] })
      },
      fix: (change) => void reading.change(dataset.value, change),
      isReading: () => jobs.ingestOf(dataset.value.id)?.state === 'running',
    },
  })
}
