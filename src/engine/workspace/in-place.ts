import { SluiceError } from '../../contract/errors.ts'
import type { StoredTable } from '../ingest/table.ts'
import { fingerprintOf } from './fingerprint.ts'

const stampsRead = new Map<string, string>()
let rewrites = 0

/** How often this process has met a new version of a file that it has queried. What it cached may then be stale. */
export const rewritesSeen = (): number => rewrites

/** Fails for a table that is read where it lies, if its file has changed or gone. */
export async function readable<Table extends StoredTable>(table: Table): Promise<Table> {
  const { inPlace, stamp } = table
  if (!inPlace || !stamp) return table
  const now = await fingerprintOf(inPlace).catch(() => null)
  if (!now)
    throw new SluiceError('not-found', `${inPlace} is gone, and Parquet is read where it lies.`, {
      advice: 'Connect its drive, or open it in its new place.',
    })
  if (now.stamp !== stamp)
    throw new SluiceError('changed', `${inPlace} has changed.`, { advice: 'Open it again.' })
  if ((stampsRead.get(inPlace) ?? stamp) !== stamp) rewrites++
  stampsRead.set(inPlace, stamp)
  return table
}

/** Work on a file that changed under it may have seen some of each version. If it failed, that is the real cause. */
export async function whileUnchanged<Result>(
  tables: StoredTable[],
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } finally {
    await Promise.all(tables.map(readable))
  }
}
