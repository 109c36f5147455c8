import { type FileChanges, type ScanReport, SHARED_FILE, type Store } from '../contract/catalog.ts'
import { isBucketUrl } from '../contract/feeds/bucket.ts'
import { publishShared } from '../engine/catalog/bucket-sharing.ts'
import { type Catalog, offline } from '../engine/catalog/catalog.ts'
import { located, pathIn } from '../engine/s3/locations.ts'
import { counted, formatCount } from '../engine/text/words.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { accessOf, type BucketFlags } from './bucket-options.ts'
import { alignedLines, byteSize, print, printJson, say, terminalMeter } from './terminal.ts'

export interface JsonFlag {
  json?: boolean
}

const MAX_EXAMPLES = 5

export async function withCatalog<Result>(work: (catalog: Catalog) => Promise<Result>): Promise<Result> {
  const workspace = new Workspace(workspaceHome())
  workspace.stores.buckets.serve(terminalMeter())
  return work(workspace.stores).finally(() => workspace.close())
}

/** Has a store in a bucket reached as the flags say, from now on. */
export async function applyAccess(given: string, flags: BucketFlags): Promise<void> {
  const access = accessOf(flags)
  if (!isBucketUrl(given) || Object.keys(access).length === 0) return
  await withCatalog((catalog) =>
    catalog.addBucket({ ...catalog.buckets.sourceAccessTo(located(given)), ...access }),
  )
}

function examplesOf({ count, examples }: FileChanges): string {
  const more = count > MAX_EXAMPLES ? `, and ${formatCount(count - MAX_EXAMPLES)} more` : ''
  return examples.slice(0, MAX_EXAMPLES).join(', ') + more
}

function changeLines({ added, changed, removed }: ScanReport): string[] {
  return Object.entries({ Added: added, Changed: changed, Removed: removed })
    .filter(([, { count }]) => count > 0)
    .map(([verb, own]) => `${verb} ${counted(own.count, 'file')}: ${examplesOf(own)}`)
}

/** Adds a store on its first use, and scans it then or on request. Fails only if it must be scanned and cannot be. */
async function openStore(catalog: Catalog, given: string, rescan: boolean): Promise<Store> {
  const path = await catalog.add(given)
  const mustScan = rescan || !catalog.table.get(path).lastScan
  if (mustScan) await catalog.scan(path)
  const store = await catalog.describe(catalog.table.get(path))
  if (store.state === 'offline' && mustScan) throw offline(path)
  if (store.state === 'offline') say(`Warning: ${offline(path).message}`)
  if (store.problem) say(`Warning: ${store.problem}`)
  if (store.lastScan?.unreadable.count)
    say(
      `Warning: These could not be read, and keep their earlier index: ${examplesOf(store.lastScan.unreadable)}`,
    )
  return store
}

/** With `rescan`, it says what has changed, since the next `scan` no longer will. */
export async function useStore(catalog: Catalog, given: string, rescan = false): Promise<Store> {
  const wasScanned = catalog.table.find(located(given))?.lastScan
  const store = await openStore(catalog, given, rescan)
  if (rescan && wasScanned)
    for (const line of changeLines(store.lastScan!)) say(`Note: Rescanned the store. ${line}`)
  return store
}

export function withStore(
  given: string,
  work: (catalog: Catalog, store: Store) => Promise<void>,
): Promise<void> {
  return withCatalog(async (catalog) => work(catalog, await useStore(catalog, given)))
}

/** For a command that opens the files, which the index may no longer describe. */
export const withRescannedStore: typeof withStore = (given, work) =>
  withCatalog(async (catalog) => work(catalog, await useStore(catalog, given, true)))

function totalOf({ categories }: Store): { files: number; bytes: number } {
  const sum = (key: 'files' | 'bytes'): number => categories.reduce((total, own) => total + own[key], 0)
  return { files: sum('files'), bytes: sum('bytes') }
}

export async function scan(given: string, { json }: JsonFlag): Promise<void> {
  const store = await withCatalog((catalog) => openStore(catalog, given, true))
  const { added, changed, removed, unreadable }: ScanReport = store.lastScan!
  const { files, bytes } = totalOf(store)
  if (json) return printJson({ store: store.path, files, bytes, added, changed, removed, unreadable })
  const changes = changeLines(store.lastScan!)
  print([
    `${store.path} holds ${counted(files, 'file')} (${byteSize(bytes)}).`,
    ...(changes.length > 0 ? changes : ['Nothing has changed.']),
  ])
}

export async function list({ json }: JsonFlag): Promise<void> {
  const stores = await withCatalog((catalog) =>
    Promise.all(catalog.table.list().map((record) => catalog.describe(record))),
  )
  if (json) return printJson({ stores: stores.map((store) => ({ ...store, ...totalOf(store) })) })
  if (stores.length === 0) return say('There are no stores yet. Add one with: sluice catalog scan FOLDER')
  const lines = stores.map((store) => {
    const { files, bytes } = totalOf(store)
    return [store.path, store.state, formatCount(files), byteSize(bytes), String(store.rules.length)]
  })
  print(alignedLines([['store', 'state', 'files', 'size', 'rules'], ...lines], [0, 1]))
}

export function remove(given: string): Promise<void> {
  return withCatalog(async (catalog) => {
    const { path } = catalog.table.get(located(given))
    await catalog.remove(path)
    say(`Removed ${path} from the catalog. Its files are untouched.`)
  })
}

export function publish(given: string, url: string, flags: BucketFlags & { force?: boolean }): Promise<void> {
  return withStore(given, async (catalog, { path }) => {
    const bucket = { ...catalog.buckets.accessTo(located(url)), ...accessOf(flags) }
    await publishShared(catalog, path, bucket, flags.force ?? false)
    say(`Wrote ${pathIn(bucket.url, SHARED_FILE)}.`)
  })
}

export function share(given: string, { adopt }: { adopt?: boolean }): Promise<void> {
  return withStore(given, async (catalog, { path }) => {
    await (adopt ? catalog.adoptShared(path) : catalog.share(path))
    say(`${adopt ? 'Took the rules and settings from' : 'Wrote'} ${pathIn(path, SHARED_FILE)}.`)
  })
}
