import { setTimeout as sleep } from 'node:timers/promises'
import { fromFailure } from '../../../contract/errors.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import { atOnce } from '../../jobs/at-once.ts'
import type { Meter } from '../../jobs/meter.ts'
import type { Storage } from '../storage.ts'
import { type Note, NOTES } from './protocol.ts'
import { unpacked } from './wire.ts'

const LOOK_EVERY_MS = 250
const LOOK_IN_S3_EVERY_MS = 2000
const READS_AT_ONCE = 8

/** How much work a task is. */
export interface Load {
  bytes: number
  files: number
}

/** Adds up the notes of a round's tasks. */
export class RoundProgress {
  private readonly storage: Storage
  private readonly folder: string
  private readonly loads: Load[]
  private readonly meter: Meter
  private readonly stage?: string
  private readonly notes = new Map<number, Note>()
  private told = { bytes: 0, rows: 0 }

  constructor(storage: Storage, round: string, loads: Load[], meter: Meter, stage?: string) {
    this.storage = storage
    this.folder = `${round}/${NOTES}`
    this.loads = loads
    this.meter = meter
    this.stage = stage
  }

  /** Fails as soon as a task has, so that the rest of the job is not waited for. */
  async follow(signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(isBucketUrl(this.folder) ? LOOK_IN_S3_EVERY_MS : LOOK_EVERY_MS, undefined, { signal })
      await this.look()
      const failure = this.notes.values().find((note) => note.failure)?.failure
      if (failure) throw fromFailure(failure)
    }
  }

  async look(): Promise<void> {
    // No result depends on it, so a look that fails is only skipped.
    await this.readNotes().catch(() => {})
    if (!this.stage) return
    const sum = (share: (load: Load, note: Note) => number): number =>
      this.loads.reduce(
        (total, load, number) =>
          total + share(load, this.notes.get(number) ?? { fraction: 0, bytes: 0, rows: 0 }),
        0,
      )
    const now = { bytes: sum((_, { bytes }) => bytes), rows: sum((_, { rows }) => rows) }
    const fraction = sum(({ bytes }, note) => bytes * note.fraction) / sum(({ bytes }) => bytes)
    const files = {
      done: sum(({ files }, { isDone }) => (isDone ? files : 0)),
      all: sum(({ files }) => files),
    }
    this.meter.advance(this.stage, fraction, now.bytes - this.told.bytes, now.rows - this.told.rows, files)
    this.told = now
  }

  private async readNotes(): Promise<void> {
    const numbers = (await this.storage.list(this.folder)).map(Number)
    const running = numbers.filter((number) => !this.notes.get(number)?.isDone)
    await atOnce(running, READS_AT_ONCE, undefined, async (number) => {
      this.notes.set(number, unpacked((await this.storage.read(`${this.folder}/${number}`))!))
    })
  }
}
