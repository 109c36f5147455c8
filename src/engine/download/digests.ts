import { createHash, type Hash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import type { WantedFile } from './plan.ts'

const READ_BYTES = 1 << 20

export interface Sums {
  size: number
  sha1: string
  md5?: string
}

/** SHA-1 always, since it is also how an earlier download is known again. MD5 where there is one to check. */
export class Digests {
  size = 0
  private readonly sha1: Hash = createHash('sha1')
  private readonly md5?: Hash

  constructor({ md5 }: WantedFile) {
    this.md5 = md5 ? createHash('md5') : undefined
  }

  add(chunk: Buffer): void {
    this.size += chunk.length
    this.sha1.update(chunk)
    this.md5?.update(chunk)
  }

  async addFile(path: string, signal: AbortSignal): Promise<this> {
    for await (const chunk of createReadStream(path, { signal, highWaterMark: READ_BYTES })) this.add(chunk)
    return this
  }

  sums(): Sums {
    return { size: this.size, sha1: this.sha1.copy().digest('hex'), md5: this.md5?.copy().digest('hex') }
  }
}

export const hasHashes = ({ sha1, md5 }: WantedFile): boolean => Boolean(sha1 ?? md5)

/** The first of the manifest's promises that `sums` does not keep. */
export const brokenPromise = (file: WantedFile, sums: Sums): keyof Sums | undefined =>
  (['size', 'sha1', 'md5'] as const).find((key) => file[key] !== undefined && file[key] !== sums[key])
