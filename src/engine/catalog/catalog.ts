import { realpath, stat } from 'node:fs/promises'
import { basename, join, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type Rule, SHARED_FILE, type Store } from '../../contract/catalog.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { type Bucket, isBucketUrl } from '../../contract/feeds/bucket.ts'
import { Buckets } from '../s3/buckets.ts'
import { located } from '../s3/locations.ts'
import { ScratchFolders } from '../workspace/scratch.ts'
import { publishShared, readBucketShared } from './bucket-sharing.ts'
import { checkedRules } from './rules.ts'
import { deviceOf, scan, type ScanOrder } from './scan.ts'
import { readShared, writeShared } from './shared-file.ts'
import { Snapshot } from './snapshot.ts'
import type { Sight, StoreRecord, StoreTable } from './store-table.ts'

/** How long an answer waits for a drive. After that the last sight of it serves. */
const PATIENCE_MS = 1000
const UNSEEN: Sight = { isOnline: true, shared: null, problem: null }

async function look(record: StoreRecord): Promise<Sight> {
  if ((await deviceOf(record)) === null) return { ...UNSEEN, isOnline: false }
  return readShared(record.path).then(
    (shared) => ({ ...UNSEEN, shared }),
    (error) => ({ ...UNSEEN, problem: toFailure(error).message }),
  )
}

export function offline(store: string, cause?: string | null): SluiceError {
  return new SluiceError(
    'not-found',
    `The store ${store} is offline. Its index is kept.${cause ? ` ${cause}` : ''}`,
    {
      advice: isBucketUrl(store) ? 'Rescan it once it can be reached.' : 'Connect its drive, then try again.',
    },
  )
}

/** The stores of a workspace, for the window and the command line alike. */
export class Catalog {
  readonly table: StoreTable
  /** Runs a scan. The window's replaces this one, which blocks the thread. */
  scanner: (order: ScanOrder) => Promise<unknown> = async (order) =>
    isBucketUrl(order.store)
      ? (await import('./scan-bucket.ts')).scanBucket(this, order)
      : scan(this.table, order)
  readonly buckets: Buckets
  readonly home: string
  readonly scratch: ScratchFolders
  private readonly snapshots = new Map<string, Snapshot>()
  private readonly sights = new Map<string, { last: Sight; next: Promise<Sight> | null }>()

  constructor(table: StoreTable, home: string) {
    this.table = table
    this.home = home
    this.scratch = new ScratchFolders(home)
    this.buckets = new Buckets(home, () => table.list().flatMap(({ bucket }) => bucket ?? []))
  }

  /** Lists a folder as a store, with the rules that lie in it, but does not scan it. Gives its path. */
  async add(given: string): Promise<string> {
    const path = located(given)
    if (this.table.find(path)) return path
    if (isBucketUrl(path)) return this.addBucket(this.buckets.sourceAccessTo(path))
    if (!(await stat(path)).isDirectory())
      throw new SluiceError('usage', `${path} is not a folder.`, { advice: 'Add the folder that holds it.' })
    const [real, home] = await Promise.all([realpath(path), realpath(this.home)])
    const isIn = (folder: string): boolean => (real + sep).startsWith(join(home, folder, sep))
    if (real === home || isIn('datasets') || isIn('work'))
      throw new SluiceError('usage', `${path} is Sluice's own workspace, which cannot be a store.`)
    // What is wrong with the file shows as the store's problem.
    const shared = await readShared(path).catch(() => null)
    this.table.add(path, shared ?? { rules: [], settings: {} })
    return path
  }

  /** Lists a prefix as a store, or changes how that is reached, but only once it has answered. */
  async addBucket(given: Bucket): Promise<string> {
    using connection = await this.buckets.connect(given)
    await (await import('../s3/objects.ts')).listObjects(connection, '', { pageSize: 1 }).next()
    const bucket = { ...given, url: located(given.url) }
    this.table.add(bucket.url, { rules: [], settings: {}, bucket })
    this.table.update(bucket.url, () => ({ bucket }))
    return bucket.url
  }

  async remove(store: string): Promise<void> {
    this.table.remove(store)
    this.snapshots.delete(store)
    this.sights.delete(store)
    if (!isBucketUrl(store)) return
    const isIn = (path: string, url: string): boolean => url.startsWith(`${path}/`)
    const others = this.table.list()
    await this.buckets.copies.forget((url) => isIn(store, url) && !others.some(({ path }) => isIn(path, url)))
  }

  async scan(store: string, quiet = false): Promise<void> {
    await this.scanner({ store, quiet, workspace: this.home })
  }

  snapshot(store: string): Snapshot {
    if (this.snapshots.get(store)?.record.revision !== this.table.get(store).revision)
      this.snapshots.set(store, new Snapshot(this.table.read(store)))
    return this.snapshots.get(store)!
  }

  /** False also for a store that has been removed. */
  async isOnline(store: string): Promise<boolean> {
    const record = this.table.find(store)
    return record !== undefined && (await this.sight(record)).isOnline
  }

  async describe(record: StoreRecord): Promise<Store> {
    const { path, bucket, watched, revision, rules, settings, categories, lastScan, scanFailure } = record
    const { isOnline, shared, problem } = await this.sight(record)
    const isSame = isDeepStrictEqual(shared, { rules, settings })
    return {
      path,
      name: basename(path) || path,
      bucket,
      state: isOnline ? 'online' : 'offline',
      scanning: false,
      watched,
      revision,
      rules,
      categories,
      lastScan,
      shared: isSame ? 'same' : shared || problem ? 'different' : 'absent',
      problem: scanFailure ?? problem,
    }
  }

  changeRules(store: string, change: (rules: Rule[]) => Rule[]): void {
    this.table.update(store, ({ rules }) => ({ rules: checkedRules(change(rules)) }))
  }

  async proposeRules(store: string): Promise<Rule[]> {
    const { proposeRules } = await import('./propose.ts')
    const snapshot = this.snapshot(store)
    const used = snapshot.record.rules.map(({ category }) => category)
    return proposeRules(snapshot.unmatchedPaths(), basename(store), used)
  }

  async share(store: string): Promise<void> {
    await this.requireOnline(store)
    const record = this.table.get(store)
    await (record.bucket
      ? publishShared(this, store, record.bucket, true)
      : writeShared(store, record, this.scratch))
    this.sights.delete(store)
    if (record.bucket) await this.scan(store, true)
  }

  async adoptShared(store: string): Promise<void> {
    await this.requireOnline(store)
    const { bucket } = this.table.get(store)
    using connection = bucket && (await this.buckets.connect(bucket))
    const shared = await (connection ? readBucketShared(connection) : readShared(store))
    if (!shared) throw new SluiceError('not-found', `There is no ${SHARED_FILE} in ${store}.`)
    this.table.update(store, () => shared)
  }

  async requireOnline(store: string): Promise<void> {
    const record = this.table.get(store)
    if (record.sight?.isOnline === false) throw offline(store, record.scanFailure)
    if (!record.bucket && (await deviceOf(record)) === null) throw offline(store)
  }

  /** A drive that hangs is asked once at a time, so that it cannot take up every thread. */
  private sight(record: StoreRecord): Promise<Sight> {
    if (record.bucket) return Promise.resolve(record.sight ?? UNSEEN)
    const known = this.sights.get(record.path) ?? { last: UNSEEN, next: null }
    this.sights.set(record.path, known)
    return (known.next ??= new Promise((resolve) => {
      const timer = setTimeout(() => resolve(known.last), PATIENCE_MS)
      void look(record).then((sight) => {
        clearTimeout(timer)
        known.next = null
        resolve((known.last = sight))
      })
    }))
  }
}
