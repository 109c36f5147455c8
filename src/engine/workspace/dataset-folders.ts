import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import { flushFolder, PARTIAL } from './durable.ts'
import { isLocked, lock } from './lock.ts'
import { ageOf, ifPossible, namesIn, removeAll, UUID } from './scratch.ts'

/** False if someone has deleted them from the workspace, as a disk cleaner may. */
export const hasItsRows = (table: StoredTable): boolean =>
  Boolean(table.inPlace ?? table.onCluster) || existsSync(parquetOf(table))

/** Those that were last written to before a time. */
export function removePartialFiles(folders: string[], before: number): void {
  for (const folder of folders)
    ifPossible(() => {
      const paths = namesIn(folder).flatMap((name) => (name.endsWith(PARTIAL) ? join(folder, name) : []))
      for (const path of paths) if (Date.now() - ageOf(path) <= before) rmSync(path, { force: true })
    })
}

/** The folder of each dataset, by its revision. They are changed only under the catalog's lock. */
export class DatasetFolders {
  readonly root: string
  private readonly locks: string

  constructor(home: string) {
    ;[this.root, this.locks] = [join(home, 'datasets'), join(home, 'claims', 'datasets')]
    for (const folder of [this.root, this.locks]) mkdirSync(folder, { recursive: true, mode: 0o700 })
  }

  pathOf(revision: string): string {
    return join(this.root, revision)
  }

  all(): string[] {
    return this.revisions().map((revision) => this.pathOf(revision))
  }

  /** May be asked twice, for a transaction that is begun again. */
  adopt(folder: string, revision: string): void {
    if (!existsSync(this.pathOf(revision))) renameSync(folder, this.pathOf(revision))
    flushFolder(this.root)
  }

  hold(revision: string): Disposable | undefined {
    return lock(join(this.locks, revision), 'shared')
  }

  /** And those that are held. */
  keepOnly(revisions: string[]): void {
    const listed = new Set(revisions)
    for (const revision of this.revisions().filter((name) => !listed.has(name)))
      ifPossible(() => {
        const file = join(this.locks, revision)
        if (!isLocked(file)) for (const path of [file, this.pathOf(revision)]) removeAll(path)
      })
  }

  /** Only our own: the user may have pointed the workspace at a folder that holds other things. */
  private revisions(): string[] {
    return namesIn(this.root).filter((name) => UUID.test(name))
  }
}
