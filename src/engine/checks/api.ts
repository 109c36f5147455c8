import pLimit from 'p-limit'
import type { CheckName, ChecksApi } from '../../contract/checks.ts'
import type { View } from '../../contract/view.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Counted } from './frequencies.ts'
import type { Subject } from './subject.ts'

/** These need no pass over the table, so they never wait behind one. */
const QUICK: CheckName[] = ['fieldCounts', 'schemaDrift']

interface Means {
  workspace: Workspace
  about<Result>(
    datasetId: string,
    lane: string | undefined,
    work: (subject: Subject) => Promise<Result>,
  ): Promise<Result>
  inView<Result>(
    view: View,
    lane: string | undefined,
    work: (counted: Counted) => Promise<Result>,
  ): Promise<Result>
}

/** Each part is loaded on first need, so that the list of datasets does not wait for it. */
export function createChecks({ workspace, about, inView }: Means): Omit<ChecksApi, 'cancelLane'> {
  // One at a time is as quick, on all cores, and leaves room for the grid's queries.
  const passes = pLimit(1)
  return {
    check: (id, name, lane) =>
      about(id, lane, async (subject) =>
        (await import('./run.ts')).runCheck(subject, name, QUICK.includes(name) ? undefined : passes),
      ),
    checkKey: (id, columns, lane) =>
      about(id, lane, async (subject) => (await import('./run.ts')).runKeyCheck(subject, columns)),
    driftMatrix: (id, paging) =>
      about(id, undefined, async (subject) => (await import('./runs.ts')).driftMatrix(subject, paging)),
    fileRows: (id, search, paging) =>
      about(id, undefined, async ({ dataset }) =>
        (await import('./files.ts')).fileRows(dataset, search, paging),
      ),
    listedRows: (id, listing, paging) =>
      about(id, undefined, async (subject) =>
        (await import('./listings.ts')).listedRows(subject, listing, paging),
      ),
    frequencies: (query, paging, lane) =>
      inView(query.view, lane, async (counted) =>
        (await import('./frequencies.ts')).frequencies(counted, query, paging),
      ),
    exportFrequencies: (query, target, lane) =>
      inView(query.view, lane, async (counted) =>
        (await import('./save.ts')).saveFrequencies(counted, workspace, target, query),
      ),
  }
}
