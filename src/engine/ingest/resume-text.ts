import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Checkpoints, share } from './checkpoints.ts'
import { type Donor, donorOf, type Manifest } from './donor.ts'
import type { TextIngest } from './ingest-text.ts'
import { LISTING_HEADERS } from './ledger.ts'
import type { Lot } from './lot.ts'
import { DATA_FILE } from './table.ts'

/** A finished lot, with what hindsight had by then. */
type Entry = Pick<Manifest, 'options' | 'presets' | 'firstPath'> & { lot: Lot }

/** Its folder holds the draft and the listings, under the names that they have in a table's, so it serves as a donor. */
export class TextCheckpoints extends Checkpoints<Entry> {
  private readonly job: TextIngest

  constructor(home: string, job: TextIngest) {
    super(home, 'text', job.files, job.options)
    this.job = job
  }

  noteLot(entry: Entry): void {
    this.note(
      entry,
      [DATA_FILE, ...LISTING_HEADERS.keys()].map((file) => join(this.folder, file)),
    )
  }

  /** Puts the listings into the table's folder, and the draft if that is the table. They stay here too. */
  async handOver(withDraft: boolean): Promise<void> {
    for (const file of [...(withDraft ? [DATA_FILE] : []), ...LISTING_HEADERS.keys()])
      if (existsSync(join(this.folder, file)))
        await share(join(this.folder, file), join(this.job.folder, file))
  }

  async findDonor(): Promise<Donor | undefined> {
    const { files, options: chosen } = this.job
    const asDonor = (folder: string, entries: Entry[]): Donor =>
      donorOf(
        folder,
        { ...entries.at(-1)!, chosen, lots: entries.map(({ lot }) => lot), types: new Map() },
        files,
      )
    const found = await this.findInterrupted(
      files,
      ({ lot }) => lot.files.map(({ name }) => name),
      (entries) => asDonor('', entries).saved,
    )
    return found && { ...asDonor(found.folder, found.entries), isInterrupted: true }
  }
}
