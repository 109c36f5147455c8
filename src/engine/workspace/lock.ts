import { existsSync } from 'node:fs'
import Sqlite from 'better-sqlite3'

/** Long enough for another process to be done with only looking. */
const WAIT_MS = 1000
const STATEMENTS = { alone: 'BEGIN EXCLUSIVE', shared: 'BEGIN; SELECT * FROM sqlite_schema' }

/**
 * Locks an empty file, which is made if need be. Gives nothing if it is taken. SQLite's lock is the system's, so it
 * ends with its process, however that ends. A process id would not tell as much, since ids are used again.
 */
export function lock(path: string, how: keyof typeof STATEMENTS, waitMs = WAIT_MS): Disposable | undefined {
  const file = new Sqlite(path, { timeout: waitMs })
  try {
    file.exec(`PRAGMA journal_mode = MEMORY; ${STATEMENTS[how]}`)
    return { [Symbol.dispose]: () => void file.close() }
  } catch (error) {
    file.close()
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error
  }
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false
  using held = lock(path, 'alone', 0)
  return !held
}
