import { useEventListener } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, reactive, shallowRef, watch as onChange } from 'vue'
import {
  type CategoryName,
  categoryNameOf,
  type CategoryTotals,
  type Rule,
  type Store,
} from '../../contract/catalog.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { type Bucket, isBucketUrl } from '../../contract/feeds/bucket.ts'
import { api, desktop } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useTabs } from '../datasets/tabs.ts'
import { useLayout } from '../shell/layout.ts'
import { fileName } from '../ui/format.ts'
import { useToasts } from '../ui/toasts.ts'
import { categorySource, categoryTabId, type StorePage, storeTabId } from './pages.ts'

/** A rule while it is edited. Its key stays when it moves. */
export type DraftRule = Required<Rule> & { key: string }

/** The stores, their tabs, and what can be done to one. */
export const useCatalog = defineStore('catalog', () => {
  const datasets = useDatasets()
  const tabs = useTabs()
  const toasts = useToasts()
  const stores = shallowRef<Store[]>([])
  const byPath = computed(() => new Map(stores.value.map((store) => [store.path, store])))
  /** Folders whose tab is shown before the engine lists them. */
  const adding = new Set<string>()
  /** By store: rules not yet saved, which outlast a look at another tab. */
  const drafts = reactive(new Map<string, DraftRule[]>())
  /** The store that the user is being asked about removing. */
  const removing = shallowRef<Store>()
  /** Set while a bucket is being asked for: a new one, or a store's own. */
  const connecting = shallowRef<{ start?: Bucket }>()

  const totals = ({ store, category }: CategoryName): CategoryTotals | undefined =>
    byPath.value.get(store)?.categories.find(({ name }) => name === category)

  /** A dataset outlives its category, and is then listed with the others. */
  function homeOf({ source }: Dataset): string | undefined {
    const name = categoryNameOf(source)
    return name && totals(name) && categoryTabId(name)
  }

  function update(all: Store[]): void {
    stores.value = all
    const isKnown = (path: string): boolean => byPath.value.has(path) || adding.has(path)
    for (const { id, page, source } of tabs.all) if (page && !isKnown(source.path)) tabs.close(id)
  }

  const refresh = async (): Promise<void> => update(await api.stores())

  // A table is judged by its store's index, which would let it pass for current after its files have changed.
  const layout = useLayout()
  const shownStore = computed(() => {
    const source = datasets.byId.get(tabs.activeId)?.source
    return source?.category && byPath.value.has(source.path) ? source.path : undefined
  })
  function rescanShown(): void {
    // A failure shows as the store's problem.
    if (shownStore.value) api.scanStore(shownStore.value, true).catch(console.warn)
  }
  onChange(
    [
      shownStore,
      () => tabs.activeId,
      () => tabs.active?.section === 'checks',
      () => layout.dialog === 'convert',
    ],
    rescanShown,
  )
  useEventListener(window, 'focus', rescanShown)

  function showStore(path: string, section?: StorePage['section']): void {
    const id = storeTabId(path)
    const kept = !section && tabs.find(id)?.page
    tabs.show(id, { path }, { page: kept || { kind: 'store', section: section ?? 'overview' } })
  }

  function showCategory(name: CategoryName): void {
    const id = categoryTabId(name)
    const page = tabs.find(id)?.page ?? { kind: 'category', section: 'overview', range: {} }
    tabs.show(id, categorySource(name), { page })
  }

  async function add(path: string): Promise<void> {
    adding.add(path)
    showStore(path)
    const store = await toasts.attempt(`Cannot add ${fileName(path)} as a store`, () => api.addStore(path))
    adding.delete(path)
    if (store && !isBucketUrl(path)) void desktop.call('addRecent', store.path)
    if (store && store.path !== path) showStore(store.path)
    await refresh()
  }

  async function browse(): Promise<void> {
    for (const path of await desktop.call('choosePaths', 'folder')) await add(path)
  }

  /** Tells whether the change was made. If so, the stores and datasets already show it. */
  async function change(failureTitle: string, work: () => Promise<unknown>): Promise<boolean> {
    const done = await toasts.attempt(failureTitle, async () => {
      await work()
      return Promise.all([refresh(), datasets.refresh()])
    })
    return Boolean(done)
  }

  const rescan = ({ path, name }: Store) => change(`${name} was not scanned`, () => api.scanStore(path))

  const watch = ({ path }: Store, watched: boolean) =>
    change('The watch was not changed', () => api.watchStore(path, watched))

  const share = ({ path }: Store) => change('Nothing was saved beside the data', () => api.shareStore(path))

  async function replaceRules(
    path: string,
    failureTitle: string,
    work: () => Promise<void>,
  ): Promise<boolean> {
    const done = await change(failureTitle, work)
    if (done) drafts.delete(path)
    return done
  }

  const setRules = ({ path }: Store, rules: Rule[]) =>
    replaceRules(path, 'The rules were not saved', () => api.setRules(path, rules))

  const adopt = ({ path }: Store) =>
    replaceRules(path, 'The saved catalog was not taken over', () => api.adoptShared(path))

  const remove = ({ path }: Store) =>
    replaceRules(path, 'The store was not removed', () => api.removeStore(path))

  return {
    stores,
    byPath,
    drafts,
    removing,
    connecting,
    totals,
    homeOf,
    update,
    refresh,
    showStore,
    showCategory,
    add,
    browse,
    change,
    rescan,
    watch,
    share,
    setRules,
    adopt,
    remove,
  }
})
