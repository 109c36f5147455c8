import { type FSWatcher, watch } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { counted } from '../text/words.ts'
import type { Folder } from './walk.ts'

const QUIET_MS = 500
/** A file that is written without pause must not put off the scan for ever. */
const LONGEST_WAIT_MS = 10_000
const POLL_MS = 2000
/** Network drives tell nobody of changes. */
const RESCAN_MINUTES = 5
const MAX_FOLDERS = 20_000
const FOLDERS_AT_ONCE = 100

export interface Watched {
  rescan(): Promise<void>
  isOnline(): Promise<boolean>
}

/** Rescans a store when it changes. Each folder is watched by itself, as Linux's recursive watch takes one a file. */
export class StoreWatch {
  problem: string | null = null
  private readonly store: Watched
  private readonly watchers = new Map<string, FSWatcher>()
  private readonly timers: NodeJS.Timeout[]
  private due?: NodeJS.Timeout
  private waitingSince = 0
  private wasOnline = true
  private isClosed = false

  constructor(store: Watched) {
    this.store = store
    this.timers = [
      setInterval(() => void this.poll(), POLL_MS).unref(),
      setInterval(() => this.schedule(), RESCAN_MINUTES * 60_000).unref(),
    ]
  }

  /** Takes the folders that a scan found, or null if the store was offline. */
  async follow(folders: Folder[] | null): Promise<void> {
    this.wasOnline = folders !== null
    const wanted = new Map(
      folders?.slice(0, MAX_FOLDERS).map(({ path, identity }) => [identity + path, path]),
    )
    for (const key of this.watchers.keys()) if (!wanted.has(key)) this.drop(key)
    let cause =
      folders && folders.length > MAX_FOLDERS ? `it has over ${counted(MAX_FOLDERS, 'folder')}` : null
    let added = 0
    for (const [key, path] of wanted) {
      if (this.isClosed) return
      if (this.watchers.has(key)) continue
      try {
        this.add(key, path)
        if (++added % FOLDERS_AT_ONCE === 0) await setImmediate()
      } catch (error) {
        const { code, message } = error as NodeJS.ErrnoException
        if (code !== 'ENOENT') cause = code === 'ENOSPC' ? 'the system has no more watches to give' : message
      }
    }
    this.problem =
      cause &&
      `Not all of this store can be watched: ${cause}. It is rescanned every ${RESCAN_MINUTES} minutes.`
    // Files may have come between the walk and the watch.
    if (added > 0) this.schedule()
  }

  close(): void {
    this.isClosed = true
    for (const timer of [...this.timers, this.due]) clearTimeout(timer)
    for (const key of this.watchers.keys()) this.drop(key)
  }

  private add(key: string, path: string): void {
    const watcher = watch(path, { persistent: false }, (_, name) => name?.startsWith('.') || this.schedule())
    this.watchers.set(
      key,
      watcher.on('error', () => {
        this.drop(key)
        this.schedule()
      }),
    )
  }

  private drop(key: string): void {
    this.watchers.get(key)?.close()
    this.watchers.delete(key)
  }

  private schedule(): void {
    if (this.isClosed) return
    if (!this.due) this.waitingSince = performance.now()
    else if (performance.now() - this.waitingSince < LONGEST_WAIT_MS) clearTimeout(this.due)
    else return
    this.due = setTimeout(() => {
      this.due = undefined
      void this.store.rescan()
    }, QUIET_MS).unref()
  }

  private async poll(): Promise<void> {
    const isOnline = await this.store.isOnline()
    if (isOnline !== this.wasOnline) this.schedule()
    this.wasOnline = isOnline
  }
}
