import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isLocked, lock } from './lock.ts'
import { undoUnfinishedMoves } from './moves.ts'
import { withReserve } from './reserve.ts'

export const UUID = /^[\da-f]{8}-[\da-f-]{27}$/
export const DAY_MS = 86_400_000
/** So long a drive that is unplugged is waited for. */
const OFFLINE_MS = 90 * DAY_MS
const STAGING = /^\.sluice-[\da-f-]{36}\.partial$/

export const ageOf = (path: string): number =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now())

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])

export const removeAll = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 5 })

/** Clearing up never fails the work, nor the opening of a workspace. It is tried again at the next start. */
export function ifPossible(clear: () => void): void {
  try {
    clear()
  } catch (error) {
    console.warn(`Temporary files were not cleared: ${(error as Error).message}`)
  }
}

export function removeStaging(path: string): void {
  undoUnfinishedMoves(path)
  removeAll(path)
}

/** Whether a process had died at work, and whether one is at work now. */
interface Abandoned {
  hasCrashed: boolean
  isBusy: boolean
}

/**
 * Folders of unfinished work, which get cleared even after a crash. Each has a lock in `claims` while it is in use,
 * and one outside the workspace also has a note there of its path. None of this needs the catalog.
 */
export class ScratchFolders {
  readonly workFolder: string
  private readonly claims: string
  private readonly home: string
  private readonly own = new Map<string, { id: string; held?: Disposable }>()

  constructor(home: string) {
    this.home = home
    ;[this.workFolder, this.claims] = [join(home, 'work'), join(home, 'claims')]
    for (const folder of [this.workFolder, this.claims]) mkdirSync(folder, { recursive: true, mode: 0o700 })
  }

  /** `staging` comes from `stagingFolder`. Without it, the folder is in the workspace. */
  create(staging?: string): string {
    const id = crypto.randomUUID()
    const path = staging ?? join(this.workFolder, id)
    this.own.set(path, { id, held: lock(this.lockOf(id), 'alone') })
    try {
      withReserve(this.home, () => {
        if (staging) writeFileSync(this.noteOf(id), staging, { flush: true })
        mkdirSync(path)
      })
    } catch (error) {
      this.remove(path)
      throw error
    }
    return path
  }

  remove(path: string): void {
    const { id, held } = this.own.get(path) ?? {}
    if (!id) return
    this.own.delete(path)
    ifPossible(() => this.clear(id, path, held))
  }

  async within<Result>(work: (folder: string) => Promise<Result>, staging?: string): Promise<Result> {
    const folder = this.create(staging)
    try {
      return await work(folder)
    } finally {
      this.remove(folder)
    }
  }

  removeAbandoned(): Abandoned {
    return this.sweep([...namesIn(this.workFolder), ...namesIn(this.claims)])
  }

  /** Only those beside outputs. */
  removeAbandonedStaging(): void {
    this.sweep(namesIn(this.claims).filter((name) => name.endsWith('.path')))
  }

  private sweep(names: string[]): Abandoned {
    const found = { hasCrashed: false, isBusy: false }
    for (const id of new Set(names.map((name) => name.slice(0, 36)))) {
      if (!UUID.test(id)) continue
      ifPossible(() => {
        const [note, work] = [this.noteOf(id), join(this.workFolder, id)]
        // A lock with nothing to it may be just about to be taken.
        if (!existsSync(note) && !existsSync(work) && ageOf(this.lockOf(id)) < DAY_MS) return
        if (isLocked(this.lockOf(id))) return void (found.isBusy = true)
        const noted = existsSync(note) ? readFileSync(note, 'utf8') : ''
        const path = STAGING.test(basename(noted)) ? noted : work
        if (!existsSync(dirname(path)) && ageOf(note) < OFFLINE_MS) return
        found.hasCrashed = true
        this.clear(id, path)
      })
    }
    return found
  }

  private clear(id: string, path: string, held?: Disposable): void {
    {
      using _ = held
      removeStaging(path)
    }
    for (const file of [this.noteOf(id), this.lockOf(id)]) rmSync(file, { force: true })
  }

  private readonly lockOf = (id: string): string => join(this.claims, `${id}.lock`)
  private readonly noteOf = (id: string): string => join(this.claims, `${id}.path`)
}
