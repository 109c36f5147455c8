import { CHECKS } from '../../../contract/checks.ts'
import type { Dataset } from '../../../contract/dataset.ts'
import type { SaveTarget } from '../../../contract/desktop.ts'
import { api, desktop } from '../../connection/client.ts'
import { CHECK_NAMES, useCheckRuns } from '../checks.ts'
import { type ChecksPage, MAX_LISTED } from './page.ts'
import { singleFileHtml } from './single-file.ts'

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

  const assets = new Map((await desktop.call('websiteAssets')).map(({ name, text }) => [name, text]))
  const page: ChecksPage = {
    kind: 'checks',
    title: name,
    day: new Date().toLocaleDateString('sv'),
    rows,
    checks,
    drift: await api.driftMatrix(id, first),
    files: await api.fileRows(id, '', first),
    listings,
    profiles,
    licences: assets.get('licences.md')!,
  }
  const html = await singleFileHtml(page, assets.get('report.js')!, assets.get('report.css')!)
  signal.throwIfAborted()
  await api.savePage(id, target, html)
}
