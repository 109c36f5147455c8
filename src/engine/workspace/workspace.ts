import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type Sqlite from 'better-sqlite3'
import type { WorkspaceUsage } from '../../contract/api.ts'
import type { DocumentsApi } from '../../contract/documents.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { Catalog } from '../catalog/catalog.ts'
import { StoreTable } from '../catalog/store-table.ts'
import { sweepClusters } from '../cluster/ingest/claims.ts'
import { distinctNames } from '../columns/names.ts'
import type { Ingested } from '../ingest/ingest.ts'
import { openCatalog, transact } from './catalog.ts'
import { DatasetFolders, hasItsRows, removePartialFiles } from './dataset-folders.ts'
import { folderBytes, freeBytes } from './disk.ts'
import { documentsIn } from './documents.ts'
import { flushBeforeRename } from './durable.ts'
import { keptFolder, keptReads, tidyKept } from './kept.ts'
import { setReserveAside } from './reserve.ts'
import { DAY_MS, ifPossible, type ScratchFolders } from './scratch.ts'
import { datasetId, type DatasetRecord, type StoredDataset } from './stored-dataset.ts'

interface Row {
  id: string
  revision: string
  opened_at: number
  record: string
}

/** The datasets on disk, and the catalog that lists them. Several processes may have one workspace open. */
export class Workspace {
  readonly scratch: ScratchFolders
  readonly stores: Catalog
  readonly documents: DocumentsApi
  readonly samplesFolder: string
  /** The SQL editor's result, which `find` knows and `list` does not. */
  passing?: StoredDataset
  readonly home: string
  private readonly catalog: Sqlite.Database
  private readonly folders: DatasetFolders
  private readonly holds = new Set<Disposable>()

  constructor(home: string) {
    this.home = home
    // It holds copies of the user's data, which other accounts have no business reading.
    mkdirSync(home, { recursive: true, mode: 0o700 })
    // First, since a workspace that is refused must stay as it is.
    this.catalog = openCatalog(home)
    this.samplesFolder = join(home, 'samples')
    mkdirSync(this.samplesFolder, { recursive: true, mode: 0o700 })
    this.folders = new DatasetFolders(home)
    this.stores = new Catalog(new StoreTable(this.catalog), home)
    this.documents = documentsIn(this.catalog)
    this.scratch = this.stores.scratch
    const startedAt = Date.now()
    const { hasCrashed, isBusy } = this.scratch.removeAbandoned()
    if (hasCrashed)
      removePartialFiles([this.samplesFolder, ...this.folders.all()], startedAt - (isBusy ? DAY_MS : 0))
    this.removeUnlisted()
    tidyKept(home)
    this.ifRoom(() => setReserveAside(home))
  }

  /** To be given to `publish` or to `scratch.remove`. */
  newWorkFolder(): string {
    return this.scratch.create()
  }

  find(id: string): StoredDataset | undefined {
    if (id === this.passing?.id) return this.passing
    const row = this.catalog.prepare<[string], Row>('SELECT * FROM datasets WHERE id = ?').get(id)
    return row && this.fromRow(row)
  }

  get(id: string): StoredDataset {
    const dataset = this.find(id)
    if (!dataset)
      throw new SluiceError('not-found', 'This dataset is no longer in the workspace.', {
        advice: 'Open its source again.',
      })
    return dataset
  }

  /**
   * Keeps a dataset's files there until the hold or the workspace is closed, even if another process removes the
   * dataset or reads it again meanwhile. Gives nothing if one already has.
   */
  hold({ id, revision }: StoredDataset): Disposable | undefined {
    const held = this.locked(() => this.find(id)?.revision === revision && this.folders.hold(revision))
    if (!held) return undefined
    const hold = {
      [Symbol.dispose]: () => {
        if (!this.holds.delete(hold)) return
        held[Symbol.dispose]()
        if (this.find(id)?.revision !== revision) this.removeUnlisted()
      },
    }
    this.holds.add(hold)
    return hold
  }

  list(): StoredDataset[] {
    return this.catalog
      .prepare<[], Row>('SELECT * FROM datasets ORDER BY opened_at DESC')
      .all()
      .map((row) => this.fromRow(row))
  }

  touch(id: string): void {
    this.ifRoom(() =>
      this.catalog.prepare('UPDATE datasets SET opened_at = ? WHERE id = ?').run(Date.now(), id),
    )
  }

  /**
   * Makes a finished work folder the source's dataset, in place of any earlier one, whose renames carry over. If
   * another process has just stored the same reading, and may be using it, that stays and the folder is left alone.
   */
  async publish(
    source: Source,
    options: ReadOptions,
    folder: string,
    { table, profiles, fingerprint }: Ingested,
    indexStamp?: string,
  ): Promise<StoredDataset> {
    await flushBeforeRename(folder)
    const [id, revision] = [datasetId(source), crypto.randomUUID()]
    const storedBytes = folderBytes(folder)
    this.locked(() => {
      const earlier = this.find(id)
      // That of many files is long, and the record is read often.
      const stamp = source.category && !table.inPlace ? '' : fingerprint.stamp
      const isSame = earlier?.stamp === stamp && earlier.indexStamp === indexStamp
      if (isSame && isDeepStrictEqual(earlier.options, options) && hasItsRows(earlier)) return
      const renames = new Map(earlier?.columns.map(({ sourceName, name }) => [sourceName, name]))
      const names = distinctNames(
        table.columns.map(({ sourceName }) => renames.get(sourceName) ?? sourceName),
      )
      const columns = table.columns.map((column, index) => ({ ...column, name: names[index] }))
      const record: DatasetRecord = {
        ...table,
        columns,
        source,
        options,
        storedBytes,
        stamp,
        indexStamp,
      }
      this.folders.adopt(folder, revision)
      this.catalog.prepare('DELETE FROM datasets WHERE id = ?').run(id)
      this.catalog
        .prepare('INSERT INTO datasets VALUES (?, ?, ?, ?)')
        .run(id, revision, Date.now(), JSON.stringify(record))
      for (const [column, profile] of profiles) this.insertProfile(revision, column, profile)
    })
    this.removeUnlisted()
    return this.get(id)
  }

  renameColumn(id: string, sourceName: string, name: string): void {
    this.locked(() => {
      const { columns } = this.get(id)
      const index = columns.findIndex((column) => column.sourceName === sourceName)
      if (index < 0) throw new SluiceError('not-found', `There is no column ${sourceName}.`)
      if (!name.trim() || /\p{Cc}/u.test(name))
        throw new SluiceError('usage', 'A column needs a name, on one line.')
      const twin = columns.find(
        (column, other) => other !== index && column.name.toLowerCase() === name.toLowerCase(),
      )
      if (twin)
        throw new SluiceError('usage', `There is a column ${twin.name} already.`, {
          advice: 'Choose another name.',
        })
      this.catalog
        .prepare('UPDATE datasets SET record = json_set(record, ?, ?) WHERE id = ?')
        .run(`$.columns[${index}].name`, name, id)
    })
  }

  remove(ids: string[]): void {
    this.locked(() => {
      for (const id of ids) this.catalog.prepare('DELETE FROM datasets WHERE id = ?').run(id)
    })
    this.removeUnlisted()
  }

  profile(revision: string, sourceName: string): ColumnProfile | undefined {
    const json = this.catalog
      .prepare<[string, string], string>(
        'SELECT profile FROM profiles WHERE revision = ? AND column_name = ?',
      )
      .pluck()
      .get(revision, sourceName)
    return json === undefined ? undefined : JSON.parse(json)
  }

  /** Does nothing if the dataset has been replaced meanwhile. */
  saveProfile(revision: string, sourceName: string, profile: ColumnProfile): void {
    this.ifRoom(() => this.insertProfile(revision, sourceName, profile))
  }

  usage(): WorkspaceUsage {
    const bytesIn = (folders: string[]): number =>
      folders.reduce((sum, folder) => sum + folderBytes(folder), 0)
    const bytes = bytesIn([
      this.folders.root,
      this.scratch.workFolder,
      this.samplesFolder,
      keptFolder(this.home),
      join(this.home, 'feeds'),
      this.stores.buckets.copies.folder,
    ])
    return {
      path: this.home,
      bytes,
      freeBytes: freeBytes(this.home),
      keptBytes: bytesIn(keptReads(this.home)),
    }
  }

  close(): void {
    void sweepClusters(this)
    for (const hold of this.holds) hold[Symbol.dispose]()
    this.catalog.close()
  }

  private insertProfile(revision: string, sourceName: string, profile: ColumnProfile): void {
    this.catalog
      .prepare('INSERT OR REPLACE INTO profiles SELECT revision, ?, ? FROM datasets WHERE revision = ?')
      .run(sourceName, JSON.stringify(profile), revision)
  }

  private fromRow({ id, revision, opened_at, record }: Row): StoredDataset {
    return {
      ...(JSON.parse(record) as DatasetRecord),
      id,
      revision,
      openedAt: opened_at,
      folder: this.folders.pathOf(revision),
    }
  }

  private locked<Result>(work: () => Result): Result {
    return transact(this.catalog, work)
  }

  /** For what can be done without, which must not stop a dataset from opening on a full disk. */
  private ifRoom(work: () => unknown): void {
    try {
      work()
    } catch (error) {
      if (toFailure(error).kind !== 'disk') throw error
    }
  }

  /** Under the lock, so that another process is never caught between its rename and its record. */
  private removeUnlisted(): void {
    ifPossible(() =>
      this.locked(() =>
        this.folders.keepOnly(
          this.catalog.prepare<[], string>('SELECT revision FROM datasets').pluck().all(),
        ),
      ),
    )
  }
}
