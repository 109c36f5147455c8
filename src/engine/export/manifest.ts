import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'

/** Lists the files of a partitioned output. Readers pass over a name that starts with an underscore. */
export const MANIFEST = '_sluice.json'
const FILE_MANAGERS_LITTER = /(^|\/)(\.DS_Store|Thumbs\.db)$/

export function writeManifest(folder: string, files: string[]): Promise<void> {
  return writeFile(join(folder, MANIFEST), JSON.stringify({ files }))
}

export async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true })
  return entries
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'))
}

/** The files that a manifest's text names, with its own. Null if it is none. */
export function listedIn(text: string): Set<string> | null {
  try {
    return new Set([MANIFEST, ...JSON.parse(text).files])
  } catch {
    return null
  }
}

/** Whether a folder is empty, or an earlier output to which nothing was added. */
export async function isReplaceable(folder: string): Promise<boolean> {
  const listed = await readFile(join(folder, MANIFEST), 'utf8').then(listedIn, () => null)
  if (!listed) return (await readdir(folder)).length === 0
  return (await filesIn(folder)).every((file) => listed.has(file) || FILE_MANAGERS_LITTER.test(file))
}
