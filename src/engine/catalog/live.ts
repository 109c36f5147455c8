import type { CatalogApi, CategoryName, Store } from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import { located } from '../s3/locations.ts'
import type { Catalog } from './catalog.ts'
import { Category, saveSettings } from './category.ts'
import { scanOnThread } from './scan-thread.ts'
import type { ScanOrder } from './scan.ts'
import type { StoreRecord } from './store-table.ts'
import { StoreWatch } from './watch.ts'

/** The scans of one store. One runs at a time, and all who ask meanwhile share the next. */
interface Scans {
  stop: AbortController
  last: Promise<void>
  waiting: ScanOrder | null
}

/** The catalog behind the window: it scans on threads, watches, and calls `changed` after each change. */
export function createLiveCatalog(
  catalog: Catalog,
  changed: () => Promise<void>,
): { api: CatalogApi; close(): Promise<void> } {
  const scans = new Map<string, Scans>()
  const watches = new Map<string, StoreWatch>()
  const estimates = new Map<string, AbortController>()
  const named = ({ store, category }: CategoryName): CategoryName => ({ store: located(store), category })
  const category = (name: CategoryName): Category => new Category(catalog, named(name))

  async function runScan(order: ScanOrder, own: Scans): Promise<void> {
    own.waiting = null
    try {
      await changed()
      const folders = isBucketUrl(order.store)
        ? await (await import('./scan-bucket.ts')).scanBucket(catalog, order, own.stop.signal)
        : await scanOnThread(order, own.stop.signal)
      await watches.get(order.store)?.follow(folders)
    } finally {
      if (!own.waiting) scans.delete(order.store)
      await changed()
    }
  }

  catalog.scanner = (order) => {
    const own = scans.get(order.store) ?? {
      stop: new AbortController(),
      last: Promise.resolve(),
      waiting: null,
    }
    scans.set(order.store, own)
    if (own.waiting) own.waiting.quiet &&= order.quiet
    else {
      own.waiting = order
      own.last = own.last.catch(() => {}).then(() => runScan(order, own))
    }
    return own.last
  }

  async function stop(store: string): Promise<void> {
    unwatch(store)
    const own = scans.get(store)
    own?.stop.abort()
    await own?.last.catch(() => {})
  }

  function unwatch(store: string): void {
    watches.get(store)?.close()
    watches.delete(store)
  }

  async function watch(store: string): Promise<void> {
    async function rescan(): Promise<void> {
      // The command line may have removed it.
      if (!catalog.table.find(store)) unwatch(store)
      // A failure shows as the store's problem.
      await catalog.scan(store, true).catch(() => {})
    }
    if (!watches.has(store))
      watches.set(store, new StoreWatch({ rescan, isOnline: () => catalog.isOnline(store) }))
    await rescan()
  }

  async function describe(record: StoreRecord): Promise<Store> {
    const scanning = scans.has(record.path)
    const store = await catalog.describe(record)
    return { ...store, scanning, problem: store.problem ?? watches.get(record.path)?.problem ?? null }
  }

  async function scanStore(store: string, quiet = false): Promise<Store> {
    await catalog.scan(store, quiet)
    return describe(catalog.table.get(store))
  }

  async function announcing(work: unknown): Promise<void> {
    await work
    await changed()
  }

  const api: CatalogApi = {
    stores: async () => Promise.all(catalog.table.list().map(describe)),
    addStore: async (path) => scanStore(await catalog.add(path)),
    scanStore: (store, quiet) => scanStore(located(store), quiet),
    async removeStore(store) {
      await stop(located(store))
      await announcing(catalog.remove(located(store)))
    },
    async watchStore(store, watched) {
      catalog.table.update(located(store), () => ({ watched }))
      await (watched ? watch(located(store)) : announcing(unwatch(located(store))))
    },
    shareStore: (store) => announcing(catalog.share(located(store))),
    adoptShared: (store) => announcing(catalog.adoptShared(located(store))),
    proposeRules: (store) => catalog.proposeRules(located(store)),
    previewRules: async (store, rules) => catalog.snapshot(located(store)).previewer.preview(rules),
    setRules: async (store, rules) => announcing(catalog.changeRules(located(store), () => rules)),
    category: async (name) => category(name).summary(),
    calendar: async (name) => category(name).calendar(),
    catalogFiles: async (request) => catalog.snapshot(located(request.store)).page(request),
    probeCategory: async (name, settings) => category(name).probe(settings),
    setCategorySettings: async (name, settings) =>
      announcing(saveSettings(catalog, named(name), () => settings)),
    readColumnSpec: async (name, spec) => category(name).withColumnSpec(spec),
    async estimate(name, range, exact) {
      const [key, own] = [JSON.stringify(named(name)), new AbortController()]
      estimates.get(key)?.abort(new SluiceError('cancelled', 'A newer estimate was asked for.'))
      estimates.set(key, own)
      return category(name)
        .estimate(range, exact, own.signal)
        .finally(() => own.signal.throwIfAborted())
    },
  }

  for (const { path, watched } of catalog.table.list()) if (watched) void watch(path)

  async function close(): Promise<void> {
    for (const own of estimates.values()) own.abort(new SluiceError('cancelled', 'Sluice is closing.'))
    await Promise.all([...watches.keys(), ...scans.keys()].map(stop))
  }
  return { api, close }
}
