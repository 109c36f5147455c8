import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { SluiceError } from '../../contract/errors.ts'
import { withReserve } from './reserve.ts'

/** Each runs once, in order, and `user_version` counts those that have. Released ones never change. */
const MIGRATIONS = [
  `CREATE TABLE datasets (
     id TEXT PRIMARY KEY,
     revision TEXT NOT NULL UNIQUE,
     opened_at INTEGER NOT NULL,
     record TEXT NOT NULL
   );
   CREATE TABLE profiles (
     revision TEXT NOT NULL REFERENCES datasets (revision) ON DELETE CASCADE,
     column_name TEXT NOT NULL,
     profile TEXT NOT NULL,
     PRIMARY KEY (revision, column_name)
   );
   CREATE TABLE scratch_folders (path TEXT PRIMARY KEY, owner_pid INTEGER NOT NULL);`,
  // A store's files are one row of arrays: a row for each file would take longer to write than the walk does.
  `CREATE TABLE stores (path TEXT PRIMARY KEY, record TEXT NOT NULL);
   CREATE TABLE store_files (
     store TEXT PRIMARY KEY REFERENCES stores (path) ON DELETE CASCADE,
     paths TEXT NOT NULL,
     facts BLOB NOT NULL,
     taken_by BLOB NOT NULL,
     dates BLOB NOT NULL
   );`,
  'CREATE TABLE documents (kind TEXT NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (kind, id))',
  'DROP TABLE IF EXISTS scratch_folders; ALTER TABLE documents ADD COLUMN version INTEGER NOT NULL DEFAULT 1',
]

/** Another process may be placing a million files under the lock. */
const LOCK_WAIT_MS = 60_000

/** Where two processes set up a new file at once, SQLite refuses one of them and does not wait. */
function useWriteAheadLog(catalog: Sqlite.Database, triesLeft = 10): void {
  try {
    catalog.pragma('journal_mode = WAL')
  } catch (error) {
    if ((error as { code?: string }).code !== 'SQLITE_BUSY' || triesLeft === 0) throw error
    // This does wait, until the other one is done.
    catalog.exec('BEGIN IMMEDIATE; COMMIT')
    useWriteAheadLog(catalog, triesLeft - 1)
  }
}

const catalogPath = (home: string): string => join(home, 'catalog.sqlite')

const versionOf = (catalog: Sqlite.Database): number =>
  catalog.pragma('user_version', { simple: true }) as number

/** Changes nothing, whatever it finds. */
function connect(path: string): Sqlite.Database {
  const catalog = new Sqlite(path, { timeout: LOCK_WAIT_MS })
  try {
    if (versionOf(catalog) <= MIGRATIONS.length) return catalog
    throw new SluiceError('unsupported', `The workspace ${path} is from a newer release of Sluice.`, {
      advice: 'Update Sluice, or set SLUICE_HOME to another folder.',
    })
  } catch (error) {
    catalog.close()
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(String((error as { code?: string }).code))) throw error
    throw new SluiceError('damaged', `The workspace’s catalog ${path} is damaged.`, {
      advice: 'Restore it from a backup, or set SLUICE_HOME to another folder.',
    })
  }
}

/** Fails for a workspace that must not be written to. */
export function checkCatalog(home: string): void {
  if (existsSync(catalogPath(home))) connect(catalogPath(home)).close()
}

export function openCatalog(home: string): Sqlite.Database {
  const catalog = withReserve(home, () => connect(catalogPath(home)))
  // Large pages write a store's index in fewer calls. A file that exists keeps its own.
  catalog.pragma('page_size = 32768')
  useWriteAheadLog(catalog)
  // Else a power cut could take back the record of a dataset whose forerunner is already removed.
  catalog.pragma('synchronous = FULL')
  const migrate = (): void => {
    for (const migration of MIGRATIONS.slice(versionOf(catalog))) catalog.exec(migration)
    catalog.pragma(`user_version = ${MIGRATIONS.length}`)
  }
  if (versionOf(catalog) < MIGRATIONS.length) transact(catalog, migrate)
  return catalog
}

/** Does the work as one transaction, under the catalog's lock. On a full disk it may be begun twice. */
export function transact<Result>(catalog: Sqlite.Database, work: () => Result): Result {
  return withReserve(
    dirname(catalog.name),
    () => catalog.transaction(work).immediate(),
    () => catalog.pragma('wal_checkpoint(TRUNCATE)'),
  )
}
