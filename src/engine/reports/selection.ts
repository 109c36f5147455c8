import type { Selection } from '../../contract/view.ts'
import type { StoredTable } from '../ingest/table.ts'
import type { Database } from '../query/database.ts'
import { ScopedSite } from './stack-exchange/scoped.ts'
import { ScopedWiki } from './wiki/scoped.ts'

/** The query for the positions of the rows behind a mark. */
export async function selectedPositions(
  database: Database,
  table: StoredTable,
  selection: Exclude<Selection, { report: 'checks' }>,
  signal?: AbortSignal,
): Promise<string> {
  return selection.report === 'stackexchange'
    ? (await ScopedSite.open(database, table, selection.scope, signal)).positions(selection.mark)
    : (await ScopedWiki.open(database, table, selection.scope, signal)).positions(selection.mark)
}
