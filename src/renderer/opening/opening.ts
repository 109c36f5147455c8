import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Contents, Sample } from '../../contract/api.ts'
import { SHARED_FILE } from '../../contract/catalog.ts'
import type { Cluster } from '../../contract/cluster.ts'
import type { Dump } from '../../contract/dumps.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { withLatest } from '../../contract/lists.ts'
import { sourceOn } from '../../contract/recipe-file.ts'
import type { Source } from '../../contract/recipe.ts'
import { useCatalog } from '../catalog/catalog.ts'
import { api, desktop } from '../connection/client.ts'
import { useBatch } from '../convert/batch.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { siteKey } from '../datasets/sites.ts'
import { useTabs } from '../datasets/tabs.ts'
import { useRecipes } from '../recipes/recipes.ts'
import { useComparison } from '../reports/compare/comparison.ts'
import { fileName } from '../ui/format.ts'
import { useToasts } from '../ui/toasts.ts'
import { isLargeWiki, isSameSource, mainSource, membersBeside, otherTables } from './dump-sources.ts'
import { useMergeOffer } from './merge-offer.ts'
import { type Read, useReadQueue } from './read-queue.ts'

/** When more sources than this are opened together, the rest appear only in the sidebar. */
const MAX_NEW_TABS = 8

export type Listing = Exclude<Contents, { kind: 'table' }> & { path: string }

export interface DumpChoices {
  /** For wikis. */
  metadataOnly: boolean
  /** For sites: the other tables follow Posts. */
  allTables: boolean
  cluster?: Cluster
}

const tabAt = (place: number): Read['tab'] =>
  place === 0 ? 'front' : place < MAX_NEW_TABS ? 'behind' : 'none'

/** Undefined for a folder that only the catalog suits: one with too many files to list, or with a catalog saved in it. */
async function contentsToPick(path: string): Promise<Contents | undefined> {
  try {
    const contents = await api.contents(path)
    const isShared = contents.kind === 'folder' && contents.members.some(({ name }) => name === SHARED_FILE)
    return isShared ? undefined : contents
  } catch (error) {
    if (toFailure(error).kind === 'limit' && (await desktop.call('isFolder', path))) return undefined
    throw error
  }
}

/** Takes paths from a drop, a dialog or the command line to the sources that are read. */
export const useOpening = defineStore('opening', () => {
  const batch = useBatch()
  const catalog = useCatalog()
  const comparison = useComparison()
  const datasets = useDatasets()
  const mergeOffer = useMergeOffer()
  const queue = useReadQueue()
  const recipes = useRecipes()
  const tabs = useTabs()
  const toasts = useToasts()
  /** Paths whose contents are being listed, which for a compressed tar can take long. */
  const looking = shallowRef<string[]>([])
  /** Archives and folders whose members the user has yet to pick. */
  const listings = shallowRef<Listing[]>([])
  /** What else lay beside a dump. The tray offers it, so that no dialog covers the report. */
  const leftovers = shallowRef<Listing[]>([])
  /** Dumps that were found together, of which the user has yet to pick. */
  const foundDumps = shallowRef<Dump[][]>([])

  function openSources(sources: Source[]): void {
    const [first, ...rest] = sources.map((source, place) => ({ source, tab: tabAt(place) }))
    // The one to be shown never waits.
    if (first) void queue.readNow(first)
    queue.add(rest)
    if (first) mergeOffer.offer(sources)
  }

  async function openDumps(dumps: Dump[], { metadataOnly, allTables, cluster }: DumpChoices): Promise<void> {
    if (dumps.length === 0) return
    const keys = dumps.flatMap((dump) => (dump.kind === 'stackexchange' ? siteKey(dump.site, cluster) : []))
    const comparing = keys.length > 1
    const [first, ...rest] = dumps.map((dump, place) => ({
      source: sourceOn(mainSource(dump), cluster),
      tab: comparing ? 'none' : tabAt(place),
      options: metadataOnly && dump.kind === 'mediawiki' ? { metadataOnly } : undefined,
    }))
    if (comparing) {
      comparison.keepOnly(keys)
      tabs.showComparison()
    }
    const firstRead = queue.readNow(first)
    queue.add(rest)
    // A lone site's posts get every core. If the user cancels them, the other tables are not wanted either.
    if (allTables && (rest.length > 0 || (await firstRead)))
      queue.add(otherTables(dumps).map((source) => ({ source: sourceOn(source, cluster), tab: 'none' })))
  }

  function offerDumps(dumps: Dump[]): void {
    const isNew = (dump: Dump): boolean =>
      !datasets.all.some(({ source }) => isSameSource(source, mainSource(dump)))
    if (dumps.length > 1 || dumps.some((dump) => isLargeWiki(dump) && isNew(dump)))
      foundDumps.value = [...foundDumps.value, dumps]
    else void openDumps(dumps, { metadataOnly: false, allTables: true })
  }

  async function lookInto<Found>(path: string, look: () => Promise<Found>): Promise<Found | undefined> {
    looking.value = [...looking.value, path]
    const found = await toasts.attempt(`Cannot open ${fileName(path)}`, look)
    looking.value = looking.value.filter((other) => other !== path)
    return found
  }

  /** Gives the source at a path that is one table, and otherwise offers its members. Both leave out the `dumps`. */
  async function sourceAt(path: string, dumps: Dump[], onlyDumps: boolean): Promise<Source | undefined> {
    const contents = await contentsToPick(path)
    if (!contents) return void catalog.add(path)
    if (contents.kind !== 'table' && contents.members.length === 0) {
      throw new SluiceError('not-found', `There are no files in ${path}.`)
    }
    void desktop.call('addRecent', path)
    // An archive counts as a dump whatever else is in it.
    if (onlyDumps && contents.kind !== 'archive') return undefined
    if (contents.kind === 'table') return contents.source
    const members = membersBeside(dumps, contents)
    const offers = members.length < contents.members.length ? leftovers : listings
    if (members.length > 0) offers.value = withLatest(offers.value, { ...contents, path, members })
  }

  async function openPaths(given: string[]): Promise<void> {
    if (batch.isGathering) return batch.addPaths(given)
    // Paths from the command line arrive before the stores do.
    await catalog.refresh().catch(console.warn)
    for (const path of given) if (catalog.byPath.has(path)) void catalog.add(path)
    const paths = await recipes.takeFrom(given.filter((path) => !catalog.byPath.has(path)))
    const found = paths.length > 0 && (await lookInto(paths[0], () => api.dumps(paths)))
    if (!found) return
    offerDumps(found.dumps)
    const sources: Source[] = []
    for (const path of paths) {
      const source = await lookInto(path, () => sourceAt(path, found.dumps, !found.others.includes(path)))
      if (source) sources.push(source)
    }
    openSources(sources)
  }

  function pick(sources: Source[]): void {
    listings.value = listings.value.slice(1)
    openSources(sources)
  }

  function pickDumps(dumps: Dump[], choices: DumpChoices): void {
    foundDumps.value = foundDumps.value.slice(1)
    void openDumps(dumps, choices)
  }

  function settleLeftovers(listing: Listing, wanted: boolean): void {
    leftovers.value = leftovers.value.filter((other) => other !== listing)
    if (wanted) listings.value = withLatest(listings.value, listing)
  }

  const browse = async (kind: 'files' | 'folder'): Promise<void> =>
    openPaths(await desktop.call('choosePaths', kind))

  async function openSample({ id }: Sample): Promise<void> {
    const path = await toasts.attempt('The sample was not made', () => api.createSample(id))
    if (path) openSources([{ path }])
  }

  return {
    looking,
    listings,
    leftovers,
    foundDumps,
    openPaths,
    pick,
    pickDumps,
    settleLeftovers,
    browse,
    openSample,
  }
})
