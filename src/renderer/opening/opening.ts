import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Contents, Sample } from '../../contract/api.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Source } from '../../contract/recipe.ts'
import { api, desktop } from '../connection/client.ts'
import { fileName } from '../ui/format.ts'
import { useToasts } from '../ui/toasts.ts'
import { useReading } from './reading.ts'

/** Each job uses every core already, so more at once would only take more memory. */
const READS_AT_ONCE = 2
/** When more sources than this are opened together, the rest appear only in the sidebar. */
const MAX_NEW_TABS = 8

export type Listing = Exclude<Contents, { kind: 'table' }> & { path: string }

/** Takes paths from a drop, a dialog or the command line to the sources that are read. */
export const useOpening = defineStore('opening', () => {
  const reading = useReading()
  const toasts = useToasts()
  /** Paths whose contents are being listed, which for a compressed tar can take long. */
  const looking = shallowRef<string[]>([])
  /** Archives and folders whose members the user has yet to pick. */
  const listings = shallowRef<Listing[]>([])
  const waiting = shallowRef<{ source: Source; tab: boolean }[]>([])
  let running = 0

  async function readWaiting(): Promise<void> {
    if (running >= READS_AT_ONCE) return
    running++
    while (waiting.value.length > 0) {
      const [{ source, tab }, ...rest] = waiting.value
      waiting.value = rest
      await reading.read(source, tab ? 'behind' : 'none')
    }
    running--
  }

  function openSources([first, ...rest]: Source[]): void {
    if (!first) return
    waiting.value = [
      ...waiting.value,
      ...rest.map((source, index) => ({ source, tab: index + 1 < MAX_NEW_TABS })),
    ]
    // The one to be shown never waits.
    running++
    void reading.read(first, 'front').then(() => {
      running--
      return readWaiting()
    })
    void readWaiting()
  }

  async function sourceAt(path: string): Promise<Source | undefined> {
    const contents = await api.contents(path)
    if (contents.kind !== 'table' && contents.members.length === 0) {
      throw new SluiceError('not-found', `There are no files in ${path}.`)
    }
    void desktop.call('addRecent', path)
    if (contents.kind === 'table') return contents.source
    listings.value = [...listings.value.filter((other) => other.path !== path), { ...contents, path }]
  }

  async function openPaths(paths: string[]): Promise<void> {
    const sources: Source[] = []
    for (const path of paths) {
      looking.value = [...looking.value, path]
      const source = await toasts.attempt(`Cannot open ${fileName(path)}`, () => sourceAt(path))
      looking.value = looking.value.filter((other) => other !== path)
      if (source) sources.push(source)
    }
    openSources(sources)
  }

  function pick(sources: Source[]): void {
    listings.value = listings.value.slice(1)
    openSources(sources)
  }

  const browse = async (kind: 'files' | 'folder'): Promise<void> =>
    openPaths(await desktop.call('choosePaths', kind))

  async function openSample({ id }: Sample): Promise<void> {
    const path = await toasts.attempt('The sample was not made', () => api.createSample(id))
    if (path) openSources([{ path }])
  }

  return { looking, listings, waiting, openPaths, pick, browse, openSample }
})
