import { opendir, stat } from 'node:fs/promises'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { compare, withKept } from './listing.ts'
import { fileChanges } from './rules.ts'
import type { StoreRecord, StoreTable } from './store-table.ts'
import { type Folder, type Walk, walk, type WalkOptions } from './walk.ts'

export interface ScanOrder extends WalkOptions {
  store: string
  /** For a scan that nobody asked for: if it finds no change, the last report stays. */
  quiet: boolean
}

async function isEmpty(path: string): Promise<boolean> {
  for await (const { name } of await opendir(path)) if (!name.startsWith('.')) return false
  return true
}

/** The drive that a store is on, or null if it is offline. An unplugged drive may leave an empty folder behind. */
export async function deviceOf({ path, device }: StoreRecord): Promise<number | null> {
  try {
    const stats = await stat(path)
    const isLeftBehind = device !== null && stats.dev !== device && (await isEmpty(path))
    return stats.isDirectory() && !isLeftBehind ? stats.dev : null
  } catch {
    return null
  }
}

/** Gives the paths that are gone. */
export function commit(
  table: StoreTable,
  order: ScanOrder,
  found: Walk,
  device: number | null,
  startedAt: number,
): string[] {
  let gone: string[] = []
  table.update(order.store, ({ scanStartedAt, lastScan }) => {
    // Another process began to look later, and has finished first.
    if (scanStartedAt > startedAt && scanStartedAt <= Date.now()) return {}
    const before = table.index(order.store)
    const listing = withKept(found.listing, before, found.unreadable)
    const { added, changed, removed } = compare(before, listing)
    gone = removed
    const hasChanged = added.length + changed.length + removed.length > 0
    const isOldNews = order.quiet && !hasChanged && lastScan?.unreadable.count === found.unreadable.length
    const report = {
      at: Date.now(),
      added: fileChanges(added),
      changed: fileChanges(changed),
      removed: fileChanges(removed),
      unreadable: fileChanges(found.unreadable),
    }
    return {
      device,
      scanStartedAt: startedAt,
      scanFailure: null,
      lastScan: isOldNews ? lastScan : report,
      listing: hasChanged ? listing : undefined,
    }
  })
  return gone
}

/** Brings a store's index up to date, and gives its folders. Null if it is offline. It blocks its thread. */
export async function scan(table: StoreTable, order: ScanOrder): Promise<Folder[] | null> {
  const record = table.get(order.store)
  const startedAt = Date.now()
  const device = await deviceOf(record)
  if (device === null) return null
  try {
    const found = walk(order.store, order)
    // A drive that went during the walk would seem to have lost its files.
    if ((await deviceOf({ ...record, device })) !== device) return null
    commit(table, order, found, device, startedAt)
    return found.folders
  } catch (error) {
    const isStopped = error instanceof SluiceError && error.failure.kind === 'cancelled'
    if (!isStopped) table.update(order.store, () => ({ scanFailure: toFailure(error).message }))
    throw error
  }
}
