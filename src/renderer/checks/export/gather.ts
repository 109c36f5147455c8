import { CHECKS } from '../../../contract/checks.ts'
import type { Dataset } from '../../../contract/dataset.ts'
import type { SaveTarget } from '../../../contract/desktop.ts'
import { api } from '../../connection/client.ts'
import { type Content, saveSingleFile } from '../../website/single-file.ts'
import { CHECK_NAMES, useCheckRuns } from '../checks.ts'
import { type ChecksPage, MAX_LISTED } from './page.ts'

const LANE = 'export-checks'

/** Writes the profile and checks of all rows as one page. Nothing is written if it fails or is stopped. */
export async function exportChecks(
  dataset: Dataset,
  target: SaveTarget,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<void> {
  const { id, name, columns, rows } = dataset
  const runs = useCheckRuns()
  signal.addEventListener('abort', () => api.cancelLane(LANE))
  let done = 0
  function advance(): void {
    signal.throwIfAborted()
    onProgress(++done / (CHECK_NAMES.length + columns.length))
  }

  const key = await runs.runKey(dataset)
  const checks: ChecksPage['checks'] = key ? [{ title: 'Key', result: key }] : []
  for (const check of CHECK_NAMES) {
    checks.push({ title: CHECKS[check], result: await runs.run(dataset, check) })
    advance()
  }
  const profiles: ChecksPage['profiles'] = []
  for (const column of columns) {
    profiles.push({
      column,
      profile: await api.profile({ datasetId: id, filters: [], search: '', sort: [] }, column.name, LANE),
    })
    advance()
  }
  const first = { offset: 0, limit: MAX_LISTED }
  const listings: ChecksPage['listings'] = {}
  for (const { listing } of checks.flatMap(({ result }) => result.findings))
    if (listing) listings[listing] = await api.listedRows(id, listing, first)

  const page: Content<ChecksPage> = {
    kind: 'checks',
    title: name,
    rows,
    checks,
    drift: await api.driftMatrix(id, first),
    files: await api.fileRows(id, '', first),
    listings,
    profiles,
  }
  await saveSingleFile(page, 'Profile and checks', target, signal)
}
