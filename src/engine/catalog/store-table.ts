import type Sqlite from 'better-sqlite3'
import type { ProbedFacts, ScanReport } from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Bucket } from '../../contract/feeds/bucket.ts'
import { BETWEEN_PATHS, type Listing, splitPaths } from './listing.ts'
import { place, type Placed, type Placement } from './rules.ts'
import type { Setup } from './shared-file.ts'
import { bytesOf } from '../vectors/vector.ts'

/** What a store's folder or bucket shows. */
export interface Sight {
  isOnline: boolean
  shared: Setup | null
  problem: string | null
}

/** What the catalog keeps of a store, as JSON. */
export interface StoreRecord extends Setup, Pick<Placed, 'categories' | 'datings'> {
  path: string
  bucket?: Bucket
  /** A bucket is asked only by a scan, and this is what the last one saw. */
  sight?: Sight
  revision: number
  watched: boolean
  /** The drive that the folder was on when it was last scanned. */
  device: number | null
  scanStartedAt: number
  lastScan: ScanReport | null
  scanFailure: string | null
  /** The last probe of each category that has had one. */
  probes?: { category: string; facts: ProbedFacts }[]
}

export type StoreIndex = Listing & Placement

interface IndexRow {
  paths: string
  facts: Buffer
  taken_by: Buffer
  dates: Buffer
}

/** A copy, as the bytes may not be aligned. */
const bufferOf = (bytes: Buffer): ArrayBuffer => new Uint8Array(bytes).buffer

/** The stores in the workspace's SQLite file. Several processes may use it at once. */
export class StoreTable {
  private readonly catalog: Sqlite.Database

  constructor(catalog: Sqlite.Database) {
    this.catalog = catalog
  }

  list(): StoreRecord[] {
    const records = this.catalog.prepare<[], string>('SELECT record FROM stores ORDER BY path').pluck().all()
    return records.map((json) => JSON.parse(json))
  }

  find(path: string): StoreRecord | undefined {
    const select = this.catalog.prepare<[string], string>('SELECT record FROM stores WHERE path = ?')
    const json = select.pluck().get(path)
    return json === undefined ? undefined : JSON.parse(json)
  }

  get(path: string): StoreRecord {
    const record = this.find(path)
    if (record) return record
    throw new SluiceError('not-found', `${path} is not a store in the catalog.`, { advice: 'Add it first.' })
  }

  /** With the record that belongs to it, whatever another process writes meanwhile. */
  read(path: string): { record: StoreRecord; index: StoreIndex } {
    return this.catalog.transaction(() => ({ record: this.get(path), index: this.index(path) }))()
  }

  index(path: string): StoreIndex {
    const row = this.catalog
      .prepare<[string], IndexRow>('SELECT * FROM store_files WHERE store = ?')
      .get(path)!
    return {
      paths: splitPaths(row.paths),
      facts: new Float64Array(bufferOf(row.facts)),
      takenBy: new Uint16Array(bufferOf(row.taken_by)),
      dates: new Float64Array(bufferOf(row.dates)),
    }
  }

  /** Does nothing if the store is there already. */
  add(path: string, setup: Setup & Pick<StoreRecord, 'bucket'>): void {
    this.locked(() => {
      if (this.find(path)) return
      const record: StoreRecord = {
        ...setup,
        path,
        revision: 0,
        watched: false,
        device: null,
        scanStartedAt: 0,
        lastScan: null,
        scanFailure: null,
        categories: [],
        datings: [],
      }
      this.catalog.prepare('INSERT INTO stores VALUES (?, ?)').run(path, JSON.stringify(record))
      this.update(path, () => ({ listing: { paths: [], facts: new Float64Array() } }))
    })
  }

  remove(path: string): void {
    this.catalog.prepare('DELETE FROM stores WHERE path = ?').run(path)
  }

  /** Changes a store under the lock. New rules or a new listing place the files again. */
  update(path: string, change: (record: StoreRecord) => Partial<StoreRecord> & { listing?: Listing }): void {
    this.locked(() => {
      const before = this.get(path)
      const { listing, ...changes } = change(before)
      const record = { ...before, ...changes }
      if (listing || changes.rules)
        Object.assign(record, this.writeIndex(record, listing ?? this.index(path)))
      // By the clock, so that a store that is removed and added again repeats no revision.
      if (listing || changes.rules || changes.settings)
        record.revision = Math.max(Date.now(), before.revision + 1)
      this.catalog.prepare('UPDATE stores SET record = ? WHERE path = ?').run(JSON.stringify(record), path)
    })
  }

  private writeIndex({ path, rules }: StoreRecord, listing: Listing): Pick<Placed, 'categories' | 'datings'> {
    const { takenBy, dates, ...totals } = place(listing, rules)
    this.catalog
      .prepare('INSERT OR REPLACE INTO store_files VALUES (?, ?, ?, ?, ?)')
      .run(path, listing.paths.join(BETWEEN_PATHS), ...[listing.facts, takenBy, dates].map(bytesOf))
    return totals
  }

  private locked(work: () => void): void {
    this.catalog.transaction(work).immediate()
  }
}
