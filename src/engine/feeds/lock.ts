import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { SluiceError } from '../../contract/errors.ts'
import type { FeedFolders } from './folders.ts'

/** Long enough for `whileIdle` in another process to be done. */
const WAIT_MS = 1000

/** SQLite's lock is the system's, so it ends with its process, however that ends. */
function lock(
  { root }: Pick<FeedFolders, 'root'>,
  timeout: number,
  statement: string,
): Sqlite.Database | undefined {
  mkdirSync(root, { recursive: true, mode: 0o700 })
  const file = new Sqlite(join(root, 'lock'), { timeout })
  try {
    return file.exec(`PRAGMA journal_mode = MEMORY; ${statement}`)
  } catch (error) {
    file.close()
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error
  }
}

/** Does the work while no other process can run the feed. */
export async function withFeedLock<Result>(
  folders: Pick<FeedFolders, 'root'>,
  work: () => Promise<Result>,
): Promise<Result> {
  const held = lock(folders, WAIT_MS, 'BEGIN EXCLUSIVE')
  if (!held)
    throw new SluiceError('changed', 'This feed is running already, in the window or in another command.', {
      advice: 'Wait for that run to end, or stop it.',
    })
  return work().finally(() => held.close())
}

/** Looks while no run can start or end. Gives nothing if one is under way. */
export function whileIdle<Result>(folders: FeedFolders, look: () => Result): Result | undefined {
  const held = lock(folders, 0, 'BEGIN; SELECT * FROM sqlite_schema')
  try {
    return held && look()
  } finally {
    held?.close()
  }
}
