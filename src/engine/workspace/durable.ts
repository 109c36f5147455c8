import { closeSync, fsyncSync, openSync, readdirSync, statSync } from 'node:fs'
import { open, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import pLimit from 'p-limit'

/** Windows cannot flush a folder, and needs a file open for writing. */
const IS_WINDOWS = process.platform === 'win32'
/** Flushes that are asked for together share the drive's wait. */
const FLUSHES_AT_ONCE = 16
/** Ends the name of a file that is still being written. */
export const PARTIAL = '.partial'

export async function flushFile(path: string): Promise<void> {
  await using file = await open(path, IS_WINDOWS ? 'r+' : 'r')
  await file.sync()
}

/** Makes the names in a folder outlast a power cut. */
export function flushFolder(path: string): void {
  if (IS_WINDOWS) return
  let folder: number | undefined
  try {
    fsyncSync((folder = openSync(path, 'r')))
  } catch (error) {
    // Some network drives cannot, and a drop box may be written to but not opened.
    if (!['EINVAL', 'ENOTSUP', 'EACCES'].includes((error as NodeJS.ErrnoException).code!)) throw error
  } finally {
    if (folder !== undefined) closeSync(folder)
  }
}

/** Makes a file and its name outlast a power cut. */
export async function makeDurable(path: string): Promise<void> {
  await flushFile(path)
  flushFolder(dirname(path))
}

/** A file, or a folder with all in it. Without this, a power cut can leave the new name on a part of the bytes. */
export async function flushBeforeRename(path: string): Promise<void> {
  if (!statSync(path).isDirectory()) return flushFile(path)
  const entries = readdirSync(path, { recursive: true, withFileTypes: true })
  const paths = (areFolders: boolean): string[] =>
    entries
      .filter((entry) => entry.isDirectory() === areFolders)
      .map((entry) => join(entry.parentPath, entry.name))
  await pLimit(FLUSHES_AT_ONCE).map(paths(false), flushFile)
  for (const folder of [...paths(true), path]) flushFolder(folder)
}

/** For a file in the workspace, which appears whole or not at all. What a crash leaves, the next start clears. */
export async function writeWhole(path: string, write: (partial: string) => Promise<unknown>): Promise<void> {
  const partial = `${path}.${crypto.randomUUID()}${PARTIAL}`
  try {
    await write(partial)
    await flushFile(partial)
    await rename(partial, path)
  } finally {
    await rm(partial, { force: true })
  }
}
