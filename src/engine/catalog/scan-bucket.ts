import { SHARED_FILE } from '../../contract/catalog.ts'
import { toFailure } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { Connection } from '../s3/client.ts'
import { versionOf } from '../s3/copies.ts'
import { listObjects } from '../s3/objects.ts'
import { readBucketShared } from './bucket-sharing.ts'
import type { Catalog } from './catalog.ts'
import { BETWEEN_PATHS } from './listing.ts'
import { commit, type ScanOrder } from './scan.ts'
import { tooManyFiles, type Walk } from './walk.ts'

/** Leaves out what a walk of a folder would, and the empty objects that stand for folders. */
async function list(
  connection: Connection,
  order: ScanOrder,
  signal?: AbortSignal,
): Promise<Walk & { isShared: boolean }> {
  const { store, maxFiles = LIMITS.storeFiles } = order
  const [paths, unreadable]: string[][] = [[], []]
  const facts: number[] = []
  let isShared = false
  for await (const page of listObjects(connection, '', { signal })) {
    for (const { key, bytes, modifiedAt, etag } of page) {
      const names = key.split('/')
      isShared ||= key === SHARED_FILE
      if (names.at(-1) === '' && bytes === 0) continue
      // A proxy may take such a key for a way to another object.
      if (names.at(-1) === '' || names.includes('.') || names.includes('..') || key.includes(BETWEEN_PATHS))
        unreadable.push(key)
      else if (names.at(-1) !== SHARED_FILE && !names.some((name) => name.startsWith('.'))) {
        paths.push(key)
        facts.push(bytes, modifiedAt, versionOf(etag))
      }
    }
    if (paths.length + unreadable.length > maxFiles) throw tooManyFiles(store, maxFiles)
  }
  return { listing: { paths, facts: Float64Array.from(facts) }, folders: [], unreadable, isShared }
}

/** A bucket that cannot be listed is offline, and keeps its index. Only a scan that was asked for then fails. */
export async function scanBucket(
  catalog: Catalog,
  order: ScanOrder,
  signal?: AbortSignal,
): Promise<[] | null> {
  const { table, buckets } = catalog
  const { store } = order
  const { bucket, lastScan, rules } = table.get(store)
  const startedAt = Date.now()
  try {
    using connection = await buckets.connect(bucket!)
    const found = await list(connection, order, signal)
    const sight = await (found.isShared ? readBucketShared(connection) : Promise.resolve(null)).then(
      (shared) => ({ isOnline: true, shared, problem: null }),
      (error) => ({ isOnline: true, shared: null, problem: toFailure(error).message }),
    )
    table.update(store, () => ({ sight, ...(!lastScan && rules.length === 0 && sight.shared) }))
    const removed = new Set(commit(table, order, found, null, startedAt).map((key) => `${store}/${key}`))
    if (removed.size > 0) await buckets.copies.forget((url) => removed.has(url))
    return []
  } catch (error) {
    const { kind, message } = toFailure(error)
    if (kind !== 'cancelled')
      table.update(store, () => ({
        sight: { isOnline: false, shared: null, problem: null },
        scanFailure: message,
      }))
    if (order.quiet && kind !== 'cancelled') return null
    throw error
  }
}
