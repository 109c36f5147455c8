import { appendFileSync, existsSync } from 'node:fs'
import { type FileHandle, open, rm, stat, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { jsonDigest } from '../text/digest.ts'
import { Digests } from './digests.ts'
import { readNote, writeNote } from './notes.ts'
import type { WantedFile } from './plan.ts'
import type { Version } from './version.ts'

/** Differs for another URL, and for other hashes in a manifest. */
export const partKey = ({ name, url, sha1, md5 }: WantedFile): string => jsonDigest([name, url, sha1, md5])

/** The bytes of a file so far, and which version they are of. Both outlast the process. */
export class Part {
  readonly path: string
  digests: Digests
  version: Version = {}
  private readonly file: WantedFile
  private readonly notePath: string
  private handle?: FileHandle

  constructor(folder: string, file: WantedFile) {
    this.file = file
    this.path = join(folder, `${partKey(file)}.part`)
    this.notePath = join(folder, `${partKey(file)}.json`)
    this.digests = new Digests(file)
  }

  get size(): number {
    return this.digests.size
  }

  async sizeOnDisk(): Promise<number> {
    return existsSync(this.path) ? (await stat(this.path)).size : 0
  }

  /** Takes up what an earlier run left. */
  async load(signal: AbortSignal): Promise<void> {
    const version = await readNote<Version>(this.notePath)
    const size = await this.sizeOnDisk()
    if (!version || size === 0) return
    // Asking for the last byte again has the server confirm a part that is whole.
    if (size === version.size) await truncate(this.path, size - 1)
    await this.digests.addFile(this.path, signal)
    this.version = version
  }

  /** The old bytes go before the note changes, so that a kill never leaves them under the new version. */
  async restart(version: Version): Promise<void> {
    await this.discard()
    await writeNote(this.notePath, (this.version = version))
  }

  async append(chunk: Buffer): Promise<void> {
    // Handing each chunk to another thread takes longer than writing it.
    appendFileSync((await this.opened()).fd, chunk)
    this.digests.add(chunk)
  }

  /** Sees it safely onto the drive. */
  async finish(): Promise<void> {
    await (await this.opened()).sync()
    await this.close()
  }

  async discard(): Promise<void> {
    await this.close()
    for (const path of [this.path, this.notePath]) await rm(path, { force: true })
    this.digests = new Digests(this.file)
  }

  async close(): Promise<void> {
    await this.handle?.close()
    this.handle = undefined
  }

  private async opened(): Promise<FileHandle> {
    return (this.handle ??= await open(this.path, 'a'))
  }
}
