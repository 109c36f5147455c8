import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { DOWNLOAD_DEFAULTS, type DownloadSettings } from '../../contract/feeds/download.ts'
import { byteSize } from '../text/words.ts'
import { freeBytes } from '../workspace/disk.ts'

const LOOK_EVERY_BYTES = 8_000_000

export const nearestExisting = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path))

/** Keeps a download from filling its drive, which other programs write to as well. */
export class Room {
  private readonly folder: string
  private readonly reserve: number
  private unseen = 0

  constructor({ folder, keepFreeGB = DOWNLOAD_DEFAULTS.keepFreeGB }: DownloadSettings) {
    this.folder = folder
    this.reserve = keepFreeGB * 1e9
  }

  free(): number {
    return freeBytes(nearestExisting(this.folder))
  }

  require(bytes: number): void {
    const free = this.free()
    if (bytes + this.reserve <= free) return
    const need = bytes > 0 ? `${byteSize(bytes)} more is needed, but` : 'The drive is nearly full:'
    throw new SluiceError(
      'disk',
      `${need} ${this.folder} has ${byteSize(free)} free, and ${byteSize(this.reserve)} is to stay free.`,
      { advice: 'Free some space or choose another folder, then run it again.' },
    )
  }

  /** Called before each write. */
  use(bytes: number): void {
    if ((this.unseen += bytes) < LOOK_EVERY_BYTES) return
    this.unseen = 0
    this.require(0)
  }
}
