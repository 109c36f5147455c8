import { hash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type Sqlite from 'better-sqlite3'
import type { WorkspaceUsage } from '../../contract/api.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { DocumentsApi } from '../../contract/documents.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { Catalog } from '../catalog/catalog.ts'
import { StoreTable } from '../catalog/store-table.ts'
import { sweepClusters } from '../cluster/ingest/claims.ts'
import { distinctNames } from '../columns/names.ts'
import type { Ingested } from '../ingest/ingest.ts'
import { partsOf, type StoredTable, type Table } from '../ingest/table.ts'
import { located } from '../s3/locations.ts'
import { openCatalog } from './catalog.ts'
import { freeBytes } from './disk.ts'
import { documentsIn } from './documents.ts'
import { fingerprintOf, joinFingerprints } from './fingerprint.ts'
import { ScratchFolders } from './scratch.ts'

/** What the catalog keeps of a dataset, as JSON. */
interface DatasetRecord extends Table, Pick<Dataset, 'source' | 'options' | 'storedBytes'> {
  stamp: string
  /** For a category: how its files stood in the index. For a query: which readings of its tables it saw. */
  indexStamp?: string
}

export type StoredDataset = DatasetRecord & StoredTable & Pick<Dataset, 'id' | 'revision' | 'openedAt'>

interface Row {
  id: string
  revision: string
  opened_at: number
  record: string
}

/** For `JSON.stringify`: a query is the same whatever the order of its keys, and however its tables are read. */
function identifying(key: string, value: unknown): unknown {
  if (key === 'read' || (key === 'steps' && !(value as unknown[] | undefined)?.length)) return undefined
  if (!(value instanceof Object) || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}

export function datasetId({ path, member, parts = [], category, query, cluster }: Source): string {
  const selection = category ? [[category.name, category.from || null, category.to || null]] : []
  const place = cluster ? [{ url: cluster.url, storage: cluster.storage }] : []
  const identity = query
    ? JSON.stringify(query, identifying)
    : JSON.stringify([located(path), member ?? null, ...parts, ...selection, ...place])
  return hash('sha256', identity).slice(0, 24)
}

/** A table as a dataset that the catalog does not list. */
export function passingDataset(
  table: Table,
  source: Source,
  options: ReadOptions,
  folder: string,
): StoredDataset {
  return { ...table, id: '', revision: '', source, options, folder, stamp: '', storedBytes: 0, openedAt: 0 }
}

/** By asking the files themselves. Of a category it knows only the one Parquet file that is read where it lies. */
export function sourceState({ source, stamp, inPlace }: StoredDataset): Promise<Dataset['sourceState']> {
  const files = source.category && inPlace ? [{ path: inPlace }] : partsOf(source)
  return Promise.all(files.map(({ path }) => fingerprintOf(path))).then(
    (now) => (joinFingerprints(now).stamp === stamp ? 'current' : 'changed'),
    () => 'missing',
  )
}

function folderBytes(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  )
  return files.reduce(
    (sum, file) => sum + (statSync(join(file.parentPath, file.name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  )
}

/** The datasets on disk, and the catalog that lists them. Several processes may have one workspace open. */
export class Workspace {
  readonly scratch: ScratchFolders
  readonly stores: Catalog
  readonly documents: DocumentsApi
  readonly samplesFolder: string
  /** The SQL editor's result, which `find` knows and `list` does not. */
  passing?: StoredDataset
  private readonly home: string
  private readonly catalog: Sqlite.Database
  private readonly datasetsFolder: string
  private readonly workFolder: string

  constructor(home: string) {
    this.home = home
    ;[this.datasetsFolder, this.workFolder, this.samplesFolder] = ['datasets', 'work', 'samples'].map(
      (name) => join(home, name),
    )
    // They hold copies of the user's data, which other accounts have no business reading.
    for (const folder of [this.datasetsFolder, this.workFolder, this.samplesFolder])
      mkdirSync(folder, { recursive: true, mode: 0o700 })
    this.catalog = openCatalog(home)
    this.stores = new Catalog(new StoreTable(this.catalog), home)
    this.documents = documentsIn(this.catalog)
    this.scratch = new ScratchFolders(this.catalog)
    this.scratch.removeAbandoned()
    this.removeUnlisted()
  }

  /** To be given to `publish` or to `scratch.remove`. */
  newWorkFolder(): string {
    return this.scratch.create(join(this.workFolder, crypto.randomUUID()))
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

  list(): StoredDataset[] {
    return this.catalog
      .prepare<[], Row>('SELECT * FROM datasets ORDER BY opened_at DESC')
      .all()
      .map((row) => this.fromRow(row))
  }

  touch(id: string): void {
    this.catalog.prepare('UPDATE datasets SET opened_at = ? WHERE id = ?').run(Date.now(), id)
  }

  /**
   * Makes a finished work folder the source's dataset, in place of any earlier one, whose renames carry over. If
   * another process has just stored the same reading, and may be using it, that stays and the folder is left alone.
   */
  publish(
    source: Source,
    options: ReadOptions,
    folder: string,
    { table, profiles, fingerprint }: Ingested,
    indexStamp?: string,
  ): StoredDataset {
    const [id, revision] = [datasetId(source), crypto.randomUUID()]
    const storedBytes = folderBytes(folder)
    this.locked(() => {
      const earlier = this.find(id)
      // That of many files is long, and the record is read often.
      const stamp = source.category && !table.inPlace ? '' : fingerprint.stamp
      const isSame = earlier?.stamp === stamp && earlier.indexStamp === indexStamp
      if (isSame && isDeepStrictEqual(earlier.options, options)) return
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
      renameSync(folder, join(this.datasetsFolder, revision))
      this.catalog.prepare('DELETE FROM datasets WHERE id = ?').run(id)
      this.catalog
        .prepare('INSERT INTO datasets VALUES (?, ?, ?, ?)')
        .run(id, revision, Date.now(), JSON.stringify(record))
      for (const [column, profile] of profiles) this.saveProfile(revision, column, profile)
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
    for (const id of ids) this.catalog.prepare('DELETE FROM datasets WHERE id = ?').run(id)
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
    this.catalog
      .prepare('INSERT OR REPLACE INTO profiles SELECT revision, ?, ? FROM datasets WHERE revision = ?')
      .run(sourceName, JSON.stringify(profile), revision)
  }

  usage(): WorkspaceUsage {
    const bytes = [
      this.datasetsFolder,
      this.workFolder,
      this.samplesFolder,
      join(this.home, 'feeds'),
      this.stores.buckets.copies.folder,
    ]
      .filter(existsSync)
      .reduce((sum, folder) => sum + folderBytes(folder), 0)
    return { path: this.home, bytes, freeBytes: freeBytes(this.home) }
  }

  close(): void {
    void sweepClusters(this)
    this.catalog.close()
  }

  private fromRow({ id, revision, opened_at, record }: Row): StoredDataset {
    return {
      ...(JSON.parse(record) as DatasetRecord),
      id,
      revision,
      openedAt: opened_at,
      folder: join(this.datasetsFolder, revision),
    }
  }

  private locked(work: () => void): void {
    this.catalog.transaction(work).immediate()
  }

  /** Under the lock, so that another process is never caught between its rename and its record. */
  private removeUnlisted(): void {
    this.locked(() => {
      const listed = new Set(this.catalog.prepare<[], string>('SELECT revision FROM datasets').pluck().all())
      // Only our own folders: the user may have pointed the workspace at a folder that holds other things.
      const unlisted = readdirSync(this.datasetsFolder).filter(
        (name) => /^[\da-f]{8}-[\da-f-]{27}$/.test(name) && !listed.has(name),
      )
      for (const name of unlisted) rmSync(join(this.datasetsFolder, name), { recursive: true, force: true })
    })
  }
}
