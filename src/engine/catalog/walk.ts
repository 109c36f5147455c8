import { lstatSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { SHARED_FILE } from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import { counted } from '../text/words.ts'
import { FACTS, type Listing } from './listing.ts'

export interface Folder {
  path: string
  /** Differs if another folder has taken its name. */
  identity: string
}

export interface Walk {
  listing: Listing
  folders: Folder[]
  /** In the store. */
  unreadable: string[]
}

export interface WalkOptions {
  /** A folder that is left out. */
  workspace: string
  maxFiles?: number
  /** Called for each folder, and often within a large one. It may throw. */
  checkStop?(): void
}

const STOP_CHECK_EVERY = 64
/** Such a file went while the walk ran, or is a link that leads nowhere. */
const GONE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP'])

function identityOf(path: string): string {
  const { dev, ino, birthtimeNs } = statSync(path, { bigint: true })
  // Some network drives number no files.
  return ino === 0n ? realpathSync(path) : `${dev}:${ino}:${birthtimeNs}`
}

function ancestorsOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...ancestorsOf(dirname(path))]
}

/** Lists the files below `root`. Its calls block, which is several times faster than waiting for each. */
export function walk(
  root: string,
  { workspace, maxFiles = LIMITS.storeFiles, checkStop }: WalkOptions,
): Walk {
  const paths: string[] = []
  let facts = new Float64Array(FACTS * 1024)
  const folders: Folder[] = []
  const unreadable: string[] = []
  const seen = new Set([workspace, ...ancestorsOf(realpathSync(root))].map(identityOf))
  // Links come last, so that a folder goes by its own name if it has one in the store.
  const [pending, linked]: string[][] = [[], []]

  function noteFailure(path: string, error: unknown): void {
    // A name that is not UTF-8 cannot be asked for again.
    if (!GONE.has((error as NodeJS.ErrnoException).code!) || path.includes('\ufffd')) unreadable.push(path)
  }

  function addFile(path: string, { size, mtimeMs, ctimeMs }: Stats): void {
    const at = paths.length * FACTS
    if (at === facts.length) {
      const grown = new Float64Array(at * 4)
      grown.set(facts)
      facts = grown
    }
    facts[at] = size
    facts[at + 1] = mtimeMs
    facts[at + 2] = ctimeMs
    paths.push(path)
  }

  function list(prefix: string): void {
    const path = join(root, prefix, sep)
    const identity = identityOf(path)
    if (seen.has(identity)) return
    seen.add(identity)
    const names = readdirSync(path)
    folders.push({ path, identity })
    const inner: string[] = []
    for (let index = 0; index < names.length; index++) {
      if (index % STOP_CHECK_EVERY === 0) checkStop?.()
      const name = names[index]
      if (name[0] === '.' || name === SHARED_FILE) continue
      try {
        const own = lstatSync(path + name)
        const stats = own.isSymbolicLink() ? statSync(path + name) : own
        if (stats.isFile()) addFile(prefix + name, stats)
        else if (stats.isDirectory()) (stats === own ? inner : linked).push(prefix + name)
      } catch (error) {
        noteFailure(prefix + name, error)
      }
      if (paths.length > maxFiles || folders.length > maxFiles) {
        throw new SluiceError('limit', `${root} holds more than the limit of ${counted(maxFiles, 'file')}.`, {
          advice: 'Add the folders inside it as stores of their own.',
        })
      }
    }
    while (inner.length > 0) pending.push(inner.pop()!)
  }

  list('')
  for (let folder; (folder = pending.pop() ?? linked.shift());) {
    try {
      list(`${folder}/`)
    } catch (error) {
      if (error instanceof SluiceError) throw error
      noteFailure(folder, error)
    }
  }
  return { listing: { paths, facts: facts.subarray(0, paths.length * FACTS) }, folders, unreadable }
}
