import { mkdirSync, rmSync } from 'node:fs'
import type Sqlite from 'better-sqlite3'

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** Folders of unfinished work. They are listed in the catalog, so that even after a crash they get cleared. */
export class ScratchFolders {
  private readonly catalog: Sqlite.Database

  constructor(catalog: Sqlite.Database) {
    this.catalog = catalog
  }

  create(path: string): string {
    this.catalog.prepare('INSERT INTO scratch_folders VALUES (?, ?)').run(path, process.pid)
    mkdirSync(path)
    return path
  }

  remove(path: string): void {
    rmSync(path, { recursive: true, force: true, maxRetries: 5 })
    this.catalog.prepare('DELETE FROM scratch_folders WHERE path = ?').run(path)
  }

  removeAbandoned(): void {
    const folders = this.catalog
      .prepare<[], { path: string; owner_pid: number }>('SELECT * FROM scratch_folders')
      .all()
    for (const { path, owner_pid } of folders) if (!isRunning(owner_pid)) this.remove(path)
  }
}
