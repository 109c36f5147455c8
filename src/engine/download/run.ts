import { mkdir, readdir, rm } from 'node:fs/promises'
import { join, parse } from 'node:path'
import pLimit from 'p-limit'
import { toFailure } from '../../contract/errors.ts'
import { DOWNLOAD_DEFAULTS, type DownloadSettings } from '../../contract/feeds/download.ts'
import type { FeedOutcome } from '../../contract/feeds/feed.ts'
import type { RunContext } from '../feeds/kind.ts'
import { shortDigest } from '../text/digest.ts'
import type { Client } from './client.ts'
import { Missing } from './faults.ts'
import { OWN_FOLDER } from './notes.ts'
import { Part, partKey } from './part.ts'
import { Place } from './place.ts'
import { type Plan, withPlan } from './plan.ts'
import { Room } from './room.ts'
import { intoStore } from './store.ts'
import { surveyClosely } from './survey.ts'
import { Tally } from './tally.ts'
import { Transfer } from './transfer.ts'

interface Errand {
  place: Place
  part: Part
  /** Bytes still to come, as far as is known. */
  left: number
}

/** One run: it looks at every file, and then fetches those that need it. */
class Download {
  private readonly settings: DownloadSettings
  private readonly context: RunContext
  private readonly plan: Plan
  private readonly client: Client
  private readonly room: Room
  private readonly tally: Tally
  /** This feed's alone, since several feeds may share the folder. */
  private readonly partsFolder: string
  private bytesLeft = 0

  constructor(settings: DownloadSettings, context: RunContext, plan: Plan, client: Client) {
    this.settings = settings
    this.context = context
    this.plan = plan
    this.client = client
    this.room = new Room(settings)
    this.tally = new Tally(plan.refused, plan.unfinished)
    this.partsFolder = join(settings.folder, OWN_FOLDER, shortDigest(context.stateFolder))
  }

  async run(): Promise<FeedOutcome> {
    const { tally, context } = this
    await this.clearStrayParts()
    const errands = await this.findErrands()
    this.bytesLeft = errands.reduce((sum, { left }) => sum + left, 0)
    if (errands.length > 0) this.room.require(this.bytesLeft)
    await this.forEach(
      errands,
      ({ place }) => place.file.name,
      (errand) => this.fetch(errand),
    )
    const failure = context.signal.aborted ? undefined : tally.failure()
    const summary = tally.summary() + (context.signal.aborted ? ' The next run goes on from here.' : '')
    if (!failure) return { counts: tally.counts(), summary, notices: tally.notices() }
    if (tally.failures.length > 1)
      for (const notice of tally.notices()) context.report(tally.counts(), notice)
    throw failure
  }

  /** Nobody would find the hidden parts of files that the feed no longer lists. */
  private async clearStrayParts(): Promise<void> {
    await mkdir(this.partsFolder, { recursive: true })
    const wanted = new Set(this.plan.files.map(partKey))
    for (const name of await readdir(this.partsFolder))
      if (!wanted.has(parse(name).name)) await rm(join(this.partsFolder, name), { force: true })
  }

  private async findErrands(): Promise<Errand[]> {
    const { files } = this.plan
    const errands = new Map<string, Errand>()
    let seen = 0
    await this.forEach(
      files,
      ({ name }) => name,
      async (file) => {
        this.context.meter.advance('Checking', seen++ / files.length, 0, 0)
        const [place, part] = [new Place(this.settings.folder, file), new Part(this.partsFolder, file)]
        await place.look()
        const { state, size = 0 } = await surveyClosely(place, this.client)
        if (state === 'current') {
          this.tally.current++
          await part.discard()
        } else errands.set(file.name, { place, part, left: Math.max(0, size - (await part.sizeOnDisk())) })
      },
    )
    return files.flatMap(({ name }) => errands.get(name) ?? [])
  }

  private async fetch(errand: Errand): Promise<void> {
    const { place, part } = errand
    const { tally, client, room } = this
    const received = (bytes: number): void => this.advance(errand, bytes, bytes)
    const warn = (message: string): void => tally.warn(place.file.name, message)
    try {
      await new Transfer(place.file, part, { client, room, received, warn }).run()
      await this.settle(errand)
    } finally {
      await part.close()
      this.advance(errand, errand.left, 0)
    }
  }

  /** Puts a whole part in its place, unless the same bytes lie there. */
  private async settle({ place, part }: Errand): Promise<void> {
    const sums = part.digests.sums()
    const before = place.found && (place.receipt?.sums ?? (await place.read(this.client.signal)))
    if (before?.sha1 === sums.sha1) {
      await place.accept(sums, part.version)
      this.tally.current++
    } else {
      // If that fails the part stays, so that it need not be fetched again once the way is clear.
      await place.take(part.path, sums, part.version)
      this.tally.fetched++
      if (before) this.tally.replaced.push(place.file.name)
    }
    await part.discard()
  }

  private advance(errand: Errand, settled: number, received: number): void {
    const { tally, context } = this
    const step = Math.min(settled, errand.left)
    errand.left -= step
    this.bytesLeft -= step
    tally.bytes += received
    const fraction = this.bytesLeft > 0 ? tally.bytes / (tally.bytes + this.bytesLeft) : 0
    context.meter.advance('Downloading', fraction, received, 0)
    context.report(tally.counts())
  }

  /** A few at a time. One that fails is noted, and the others go on. */
  private async forEach<Item>(
    items: Item[],
    nameOf: (item: Item) => string,
    work: (item: Item) => Promise<void>,
  ): Promise<void> {
    const { atOnce = DOWNLOAD_DEFAULTS.atOnce, skipMissing } = this.settings
    const { tally, context } = this
    await pLimit(atOnce).map(items, async (item) => {
      try {
        if (!context.signal.aborted) await work(item)
      } catch (error) {
        if (context.signal.aborted) return
        if (skipMissing && error instanceof Missing) tally.missing.push(nameOf(item))
        else tally.failures.push({ ...toFailure(error), name: nameOf(item) })
        context.report(tally.counts())
      }
    })
  }
}

export const runDownload = (settings: DownloadSettings, context: RunContext): Promise<FeedOutcome> =>
  withPlan(settings, context.signal, (plan, client) =>
    intoStore(context.home, settings.folder, () => new Download(settings, context, plan, client).run()),
  )
