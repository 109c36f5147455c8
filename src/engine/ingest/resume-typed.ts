import { basename, dirname, join } from 'node:path'
import type { Notice } from '../../contract/dataset.ts'
import { Checkpoints, type Interrupted, share } from './checkpoints.ts'
import type { TextIngest } from './ingest-text.ts'
import type { ParquetInput } from './ingest-typed.ts'
import type { InputFile } from './lot.ts'
import { resumedNotice } from './update-notices.ts'

const identityOf = ({ name, stamp }: InputFile): string => `${stamp} ${name}`

/** Its folder holds the Parquet that each finished file became. */
export class TypedCheckpoints extends Checkpoints<ParquetInput> {
  private readonly job: TextIngest
  private earlier?: Interrupted<ParquetInput>
  private finished = new Map<string, ParquetInput>()
  private takenOver = 0

  private constructor(home: string, job: TextIngest) {
    super(home, 'typed', job.files, job.options)
    this.job = job
  }

  static async open(home: string, job: TextIngest): Promise<TypedCheckpoints> {
    const own = new TypedCheckpoints(home, job)
    const wanted = new Set(job.files.map(identityOf))
    own.earlier = await own.findInterrupted(
      job.files,
      ({ name }) => [name],
      (entries) => entries.reduce((sum, entry) => sum + (wanted.has(identityOf(entry)) ? entry.size : 0), 0),
    )
    own.finished = new Map(own.earlier?.entries.map((entry) => [identityOf(entry), entry]))
    return own
  }

  /** A file as the interrupted read left it, or else as `read` makes it in this folder. */
  async inputAt(place: number, read: () => Promise<ParquetInput>): Promise<ParquetInput> {
    const input = (await this.takeOver(place)) ?? (await read())
    // Parquet that is read where it lies took no work.
    if (input.path && dirname(input.path) === this.folder) this.note(input, [input.path])
    return input
  }

  notices(): Notice[] {
    return this.takenOver > 0 ? [resumedNotice(this.takenOver, this.job.files.length)] : []
  }

  private async takeOver(place: number): Promise<ParquetInput | undefined> {
    const entry = this.finished.get(identityOf(this.job.files[place]))
    if (!entry) return undefined
    const path = join(this.folder, `taken-${place}`)
    try {
      await share(join(this.earlier!.folder, basename(entry.path!)), path)
    } catch {
      // It has been discarded meanwhile, and the file is still there to be read.
      return undefined
    }
    if (place === 0) await this.job.opened?.close()
    this.takenOver++
    return { ...entry, ...this.job.files[place], path }
  }
}
