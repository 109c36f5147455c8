import { hash } from 'node:crypto'
import { existsSync, readFileSync, renameSync } from 'node:fs'
import { mkdir, readdir, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { WINDOWS_DEVICE } from '../../contract/output-names.ts'
import { shortDigest } from '../text/digest.ts'
import { writeJson } from '../workspace/write-json.ts'

const ORIGIN_FILE = '.origin'
const PART_MARK = '.part-'
const ABANDONED_AFTER_MS = 3_600_000
const MAX_NAME_CHARACTERS = 60

/** An object as it was listed. */
export interface ObjectVersion {
  url: string
  bytes: number
  /** Its ETag, as `versionOf` gives it. */
  version: number
}

/** A number, so that a store's index holds it where a file has its change time. */
export const versionOf = (etag: string): number =>
  hash('sha256', etag.replace(/^W\/|"/g, ''), 'buffer').readUIntBE(0, 6)

/** The end of a key, as a name that every drive takes and that leads nowhere else. */
export function plainName(key: string): string {
  const name = key.slice(key.lastIndexOf('/') + 1).replace(/[\p{Cc}\\:*?"<>|]/gu, '_')
  const end = [...name].slice(-MAX_NAME_CHARACTERS).join('')
  return end.replace(WINDOWS_DEVICE, '_$&').replace(/^(?=\.|$)|[. ]$/g, '_')
}

function readOrigin(folder: string): ObjectVersion | undefined {
  const path = join(folder, ORIGIN_FILE)
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined
}

/** The objects that have been fetched. Each has a folder named by the hash of its URL, so no key ever becomes a path. */
export class Copies {
  readonly folder: string

  constructor(home: string) {
    this.folder = join(home, 'buckets')
  }

  pathOf(url: string): string {
    return join(this.folder, shortDigest(url), plainName(url))
  }

  /** Undefined for any file that is not a copy. */
  originOf(path: string): ObjectVersion | undefined {
    return dirname(dirname(path)) === this.folder ? readOrigin(dirname(path)) : undefined
  }

  has({ url, bytes, version }: ObjectVersion): boolean {
    const path = this.pathOf(url)
    const origin = this.originOf(path)
    return origin?.version === version && origin.bytes === bytes && existsSync(path)
  }

  /** Has `write` make a file, which then becomes the copy. */
  async put(object: ObjectVersion, write: (path: string) => Promise<void>): Promise<void> {
    const path = this.pathOf(object.url)
    const folder = dirname(path)
    const markUnfinished = (): void => writeJson(join(folder, ORIGIN_FILE), { ...object, version: -1 })
    await mkdir(folder, { recursive: true, mode: 0o700 })
    if (!readOrigin(folder)) markUnfinished()
    for (const name of (await readdir(folder)).filter((name) => name.startsWith(PART_MARK))) {
      const stats = await stat(join(folder, name)).catch(() => null)
      if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS)
        await rm(join(folder, name), { force: true })
    }
    const part = join(folder, PART_MARK + crypto.randomUUID())
    try {
      await write(part)
      // Another job was quicker, and may be reading its copy by now.
      if (this.has(object)) return
      markUnfinished()
      renameSync(part, path)
      writeJson(join(folder, ORIGIN_FILE), object)
    } finally {
      await rm(part, { force: true })
    }
  }

  async forget(isGone: (url: string) => boolean): Promise<void> {
    for (const name of existsSync(this.folder) ? await readdir(this.folder) : []) {
      const origin = readOrigin(join(this.folder, name))
      if (origin && isGone(origin.url)) await rm(join(this.folder, name), { recursive: true, force: true })
    }
  }
}
