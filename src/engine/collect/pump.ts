import { mkdtemp, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { type Failure, toFailure } from '../../contract/errors.ts'
import { copyListing } from '../export/listing.ts'
import { counted } from '../text/words.ts'
import { type Bounds, MAX_BATCH_EVENTS, nextBounds } from './batches/bounds.ts'
import { type Batch, listingIn, outboxOf, prepare, type Workshop } from './batches/prepare.ts'
import { encode, type Outlet, publish } from './batches/publish.ts'
import { makeDurable } from '../workspace/durable.ts'
import type { Intake } from './intake.ts'
import { pause } from './pause.ts'

const LOOK_EVERY_MS = 100
const RETRY_MS = { first: 500, longest: 30_000 }
/** A run that is to end by itself gives up after so many. */
const TRIES_ONCE = 4

export interface PumpParts extends Workshop, Outlet {
  intake: Intake
  scratch: string
  once: boolean
}

const inWords = ({ message, advice }: Failure): string => (advice ? `${message} ${advice}` : message)

/** Moves batches from the channel to the sink. `signal` ends it, and leaves the rest in the channel. */
export class Pump {
  parts = 0
  /** Set once the sources have ended: what is left goes at once, and then the pump ends. */
  isDraining = false
  private readonly with: PumpParts
  /** Halved while a batch fails, to find the item at fault. */
  private maxCount = MAX_BATCH_EVENTS

  constructor(parts: PumpParts) {
    this.with = parts
  }

  async run(): Promise<void> {
    const { channel, intake, settings, signal, scratch } = this.with
    while (!signal.aborted) {
      channel.refresh()
      intake.tally.catchUp()
      const recorded = channel.note<Batch>('batch')
      const bounds =
        recorded ?? (this.isDue() && nextBounds(channel, settings.rollMegabytes * 1e6, this.maxCount))
      if (!bounds) {
        if (this.isDraining) return
        await pause(LOOK_EVERY_MS, signal)
        continue
      }
      const folder = await mkdtemp(join(scratch, 'batch-'))
      await (recorded ? this.deliver(recorded, folder) : this.record(bounds, folder)).finally(() =>
        rm(folder, { recursive: true }),
      )
    }
  }

  private isDue(): boolean {
    const { channel, intake, settings } = this.with
    const [oldest] = channel.items(0, 1)
    if (!oldest) return false
    const age = Date.now() - oldest.at
    const isLarge = channel.waitingBytes >= settings.rollMegabytes * 1e6
    return this.isDraining || intake.isCramped || isLarge || age >= settings.rollSeconds * 1000 || age < 0
  }

  private async record(bounds: Bounds, folder: string): Promise<void> {
    const { channel, intake } = this.with
    const prepared = await prepare(this.with, bounds, folder).catch((error) => {
      const failure = toFailure(error)
      if (failure.kind === 'disk') throw error
      this.narrow(bounds, failure)
    })
    if (!prepared) return
    const [batch, refused] = prepared
    channel.commit(() => {
      for (const { id, reason } of refused) channel.setAside(id, id, reason)
      channel.setNote('batch', '', batch)
    })
    for (const [reason, { length }] of Map.groupBy(refused, ({ reason }) => reason))
      intake.tally.setAside(length, counted(length, 'event'), reason)
  }

  /** A column that a step needs and that no event has is no one event's fault. */
  private narrow({ first, last, count, files }: Bounds, failure: Failure): void {
    const { channel, intake } = this.with
    const isOfAll = files.length === 0 && failure.message.includes(`no column ${failure.step?.column}.`)
    let moved = 0
    channel.commit(() => {
      channel.setNote('batch', '')
      if (count === 1 || isOfAll) moved = channel.setAside(first, last, inWords(failure))
      else this.maxCount = Math.ceil(count / 2)
    })
    intake.tally.setAside(moved, files[0]?.origin ?? counted(moved, 'event'), inWords(failure))
  }

  private async deliver(batch: Batch, folder: string): Promise<void> {
    const { intake, sink, signal, once } = this.with
    // Its own folder is gone, with the listings that a conversion would put beside the part.
    const table = batch.table && { ...batch.table, folder }
    if (!table) return this.finish(batch, 0)
    const part = await encode(table, batch, sink, folder)
    for (let tries = 1; ; tries++) {
      try {
        await publish(table, batch, part, this.with)
        if (tries > 1) intake.tally.say({ level: 'info', message: 'The sink takes batches again.' })
        break
      } catch (error) {
        if (signal.aborted) return
        const failure = toFailure(error)
        if (failure.kind === 'misfit') return this.narrow(batch, failure)
        if (once && tries >= TRIES_ONCE) throw error
        intake.tally.warn(
          `The sink took no batch, so the channel holds it and it is tried again. ${inWords(failure)}`,
        )
        await pause(Math.min(RETRY_MS.longest, RETRY_MS.first * 2 ** (tries - 1)), signal)
        if (signal.aborted) return
      }
    }
    this.parts++
    await this.finish(
      { ...batch, notices: [...batch.notices, ...part.notices] },
      (await stat(part.path)).size,
    )
  }

  private async finish(
    { first, last, files, table, listing, outline, notices }: Batch,
    bytes: number,
  ): Promise<void> {
    const { channel, intake } = this.with
    if (listing) {
      await copyListing(listingIn(channel), join(channel.files, listing.file))
      await makeDurable(join(channel.files, listing.file))
    }
    channel.commit(() => {
      channel.remove(first, last)
      channel.setNote('batch', '')
      if (outline) channel.setNote('outline', outline.key, outline.parquet)
      if (listing)
        channel.addListing(
          listing.origin,
          `${counted(listing.rows, 'row')}. ${listing.reason}`,
          listing.file,
          listing.bytes,
        )
    })
    channel.deleteFiles(files.map(({ file }) => file))
    await rm(outboxOf(channel), { recursive: true, force: true })
    this.maxCount = Math.min(MAX_BATCH_EVENTS, this.maxCount * 2)
    for (const notice of notices) intake.tally.say(notice)
    if (listing)
      intake.tally.setAside(
        listing.rows,
        `${counted(listing.rows, 'row')} of ${listing.origin}`,
        listing.reason,
      )
    intake.tally.add({ rows: table?.rows.kept ?? 0, files: files.length, bytes })
  }
}
