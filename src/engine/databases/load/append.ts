import { mkdtempDisposableSync } from 'node:fs'
import { join } from 'node:path'
import type { Notice } from '../../../contract/dataset.ts'
import type { Server, TableName } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import type { StoredTable } from '../../ingest/table.ts'
import { Meter } from '../../jobs/meter.ts'
import { jsonDigest } from '../../text/digest.ts'
import { atTable, checkName } from './load.ts'
import { planAppend, planNewTable } from './plan.ts'
import { openRows } from './rows.ts'
import { openTarget } from './target.ts'

/**
 * Adds a batch to a table, which is made if need be. However an earlier try has ended, a batch is never added twice.
 * Fails as `misfit` exactly when the rows do not suit the table; none is loaded then. Temporary files go into the
 * rows' own folder.
 */
export async function appendOnce(
  server: Server,
  table: TableName,
  stored: StoredTable,
  batchId: string,
  secrets: Secrets,
): Promise<{ wasLoadedBefore: boolean; notices: Notice[] }> {
  await using target = await openTarget(server, table, secrets)
  checkName(target, table)
  return await atTable(target, table, async () => {
    const key = jsonDigest([table.name, batchId])
    // First, since the table may have changed so that the rows would no longer fit.
    if (await target.hasBatch(key)) return { wasLoadedBefore: true, notices: [] }
    const existing = await target.describe()
    const action = existing ? 'append' : 'create'
    await target.check(action)
    using folder = mkdtempDisposableSync(join(stored.folder, 'load-'))
    using rows = await openRows(stored, folder.path)
    const plan = await (existing ? planAppend(target, rows, existing) : planNewTable(target, rows))
    await target.makeBatchTable()
    const isNew = await target.appendBatch({ ...plan, action, rows, meter: new Meter() }, key)
    return { wasLoadedBefore: !isNew, notices: plan.notices }
  })
}
