import { readdirSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { SHARED_FILE } from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import { counted } from '../text/words.ts'
import { BETWEEN_PATHS, filtered, type Listing, sizeAt } from './listing.ts'
import { isGone, statFiles, UNREADABLE } from './stat-files.ts'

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
  /** Called often. It may throw. */
  checkStop?(): void
}

function identityOf(path: string): string {
  const { dev, ino, birthtimeNs } = statSync(path, { bigint: true })
  // Some network drives number no files.
  return ino === 0n ? realpathSync(path) : `${dev}:${ino}:${birthtimeNs}`
}

function ancestorsOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...ancestorsOf(dirname(path))]
}

export const tooManyFiles = (store: string, maxFiles: number): SluiceError =>
  new SluiceError('limit', `${store} holds more than the limit of ${counted(maxFiles, 'file')}.`, {
    advice: 'Add the folders inside it as stores of their own.',
  })

/** Lists the files below `root`. Its calls block, which is several times faster than waiting for each. */
export function walk(
  root: string,
  { workspace, maxFiles = LIMITS.storeFiles, checkStop }: WalkOptions,
): Walk {
  // A text for each folder, since a string for each file would keep the garbage collector busy.
  const [texts, unreadable]: string[][] = [[], []]
  let fileCount = 0
  const folders: Folder[] = []
  const seen = new Set([workspace, ...ancestorsOf(realpathSync(root))].map(identityOf))
  // Links come last, so that a folder goes by its own name if it has one in the store.
  const [pending, links]: string[][] = [[], []]

  function addFiles(prefix: string, names: string[]): void {
    if (names.length > 0) texts.push(prefix + names.join(BETWEEN_PATHS + prefix))
    fileCount += names.length
  }

  function list(prefix: string): void {
    const path = join(root, prefix, sep)
    const identity = identityOf(path)
    if (seen.has(identity)) return
    seen.add(identity)
    const entries = readdirSync(path, { withFileTypes: true })
    folders.push({ path, identity })
    const [files, inner]: string[][] = [[], []]
    for (const entry of entries) {
      const { name } = entry
      if (name[0] === '.' || name === SHARED_FILE) continue
      if (entry.isFile()) files.push(name)
      else if (entry.isDirectory()) inner.push(prefix + name)
      else if (entry.isSymbolicLink()) links.push(prefix + name)
    }
    addFiles(prefix, files)
    while (inner.length > 0) pending.push(inner.pop()!)
  }

  function follow(link: string): void {
    const target = statSync(join(root, link))
    if (target.isFile()) addFiles('', [link])
    else if (target.isDirectory()) pending.push(link)
  }

  list('')
  for (let followed = 0; fileCount <= maxFiles && folders.length <= maxFiles; checkStop?.()) {
    const folder = pending.pop()
    const path = folder ?? links[followed++]
    if (path === undefined) break
    try {
      if (folder) list(`${folder}/`)
      else follow(path)
    } catch (error) {
      if (!isGone(path, error)) unreadable.push(path)
    }
  }
  if (fileCount > maxFiles || folders.length > maxFiles) throw tooManyFiles(root, maxFiles)

  const found = statFiles(join(root, sep), texts.join(BETWEEN_PATHS), checkStop)
  const listing = filtered(found, (file) => {
    if (sizeAt(found, file) === UNREADABLE) unreadable.push(found.paths[file])
    return sizeAt(found, file) >= 0
  })
  return { listing, folders, unreadable }
}
