import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import Sqlite from 'better-sqlite3'
import { SluiceError } from '../../../contract/errors.ts'
import { addressOf, type Server } from '../../../contract/feeds/server.ts'
import { causeOf, CONNECT_TIMEOUT_MS } from '../login.ts'

/** Integers come as bigints. Only `write` makes a file that is not there. */
export function connectSqlite(server: Server, mode: 'read' | 'write'): Sqlite.Database {
  // A whole path cannot be taken for `:memory:` or a URI.
  const path = resolve((addressOf(server) as { path: string }).path)
  if (mode === 'read') statSync(path)
  let database: Sqlite.Database | undefined
  try {
    database = new Sqlite(path, { readonly: mode === 'read', timeout: CONNECT_TIMEOUT_MS })
    database.pragma('schema_version')
    return database.defaultSafeIntegers()
  } catch (error) {
    database?.close()
    throw new SluiceError('damaged', `${path} cannot be opened as a SQLite database: ${causeOf(error)}.`, {
      advice: 'Check the path, and that no other program keeps it locked.',
    })
  }
}
