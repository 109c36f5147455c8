import { lstat, mkdir, rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { shortDigest } from '../text/digest.ts'
import { type Fingerprint, fingerprintOf } from '../workspace/fingerprint.ts'
import { Digests, type Sums } from './digests.ts'
import { OWN_FOLDER, readNote, writeNote } from './notes.ts'
import type { WantedFile } from './plan.ts'
import type { Version } from './version.ts'

/** Says that a file came from a URL. Only a file with a receipt is ever replaced. */
export interface Receipt {
  source: string
  sums: Sums
  version: Version
  /** While the file has this stamp, it need not be read to be known. */
  stamp?: string
}

/** Where one file belongs, and what lies there. */
export class Place {
  readonly file: WantedFile
  readonly path: string
  /** Undefined if nothing lies there. */
  found?: Fingerprint
  /** Of what lies there, once it is known to be an earlier download. */
  receipt?: Receipt
  private receipts: Receipt[] = []
  private readonly receiptPath: string
  private readonly source: string

  constructor(folder: string, file: WantedFile) {
    this.file = file
    this.path = join(folder, file.name)
    this.receiptPath = join(folder, OWN_FOLDER, `${shortDigest(file.name)}.json`)
    this.source = shortDigest(file.url.href)
  }

  /** Reads nothing of the file itself. */
  async look(): Promise<void> {
    this.found = await this.fingerprint()
    if (!this.found) return
    const all = (await readNote<Receipt[]>(this.receiptPath)) ?? []
    this.receipts = all.filter(({ source }) => source === this.source)
    this.receipt = this.receipts.find(({ stamp }) => stamp === this.found!.stamp)
  }

  /** Reads what lies there, which may prove to be an earlier download that was only touched or copied. */
  async read(signal: AbortSignal): Promise<Sums> {
    const sums = (await new Digests(this.file).addFile(this.path, signal)).sums()
    const known = this.receipts.find((receipt) => receipt.sums.sha1 === sums.sha1)
    if (known) await this.accept(sums, known.version)
    return sums
  }

  /** Whether `read` could find an earlier download. */
  get mayBeEarlier(): boolean {
    return this.receipts.some(({ sums }) => sums.size === this.found?.size)
  }

  /** Notes that what lies there is what the URL gives. */
  async accept(sums: Sums, version: Version): Promise<void> {
    this.receipt = { source: this.source, sums, version, stamp: this.found!.stamp }
    await writeNote(this.receiptPath, [this.receipt])
  }

  /** Renames a whole file into place. */
  async take(whole: string, sums: Sums, version: Version): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true })
    await this.requireFree()
    // With both receipts, a kill on either side of the rename leaves a file that is known.
    await writeNote(this.receiptPath, [{ source: this.source, sums, version }, this.receipt ?? []].flat())
    await rename(whole, this.path)
    this.found = await fingerprintOf(this.path)
    await this.accept(sums, version)
  }

  inTheWay(): SluiceError {
    const what =
      this.receipts.length > 0
        ? 'has been changed since it was downloaded'
        : 'is there already, and is another file'
    return new SluiceError('exists', `${this.path} ${what}. It is left as it is.`, {
      advice: 'Move it away to have it downloaded.',
    })
  }

  /** A download takes long enough for someone to put a file there, or to edit the one that was. */
  private async requireFree(): Promise<void> {
    const now = await this.fingerprint()
    if (now && now.stamp !== this.receipt?.stamp) throw this.inTheWay()
  }

  private async fingerprint(): Promise<Fingerprint | undefined> {
    const stats = await lstat(this.path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error
    })
    if (stats && !stats.isFile()) throw this.inTheWay()
    return stats ? fingerprintOf(this.path) : undefined
  }
}
