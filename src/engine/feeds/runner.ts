import { SluiceError } from '../../contract/errors.ts'
import { type FeedRun, type FeedStatus, isCollector, type SavedFeed } from '../../contract/feeds/feed.ts'
import type { Job } from '../../contract/jobs.ts'
import type { Services } from '../services.ts'
import { type FeedFolders, feedFolders } from './folders.ts'
import { runsOf } from './history.ts'
import type { Launcher } from './launcher.ts'
import { timesAfter } from './schedule.ts'
import { hasParts } from './table.ts'

/** A collector that failed starts again after a wait that doubles each time. */
const FIRST_RETRY_MS = 5000
const LAST_RETRY_MS = 15 * 60_000

interface Running {
  started: Promise<Job>
  ended: Promise<void>
  job: NonNullable<FeedStatus['job']>
}

export const nextDue = ({ schedule }: Pick<SavedFeed, 'schedule'>): number | undefined =>
  schedule === undefined ? undefined : timesAfter(schedule, Date.now())[0]

/** One saved feed in the open app: when it runs, and how it stands. */
export class FeedRunner {
  readonly folders: FeedFolders
  feed: SavedFeed
  private readonly services: Services
  private readonly launcher: Launcher
  private readonly changed: () => void
  private running?: Running
  private retry = { at: 0, wait: FIRST_RETRY_MS }
  private isClosed = false

  constructor(feed: SavedFeed, services: Services, launcher: Launcher, changed: () => void) {
    this.folders = feedFolders(services.workspace.stores.home, feed.id)
    this.feed = feed
    this.services = services
    this.launcher = launcher
    this.changed = changed
  }

  async update(change: Partial<SavedFeed>): Promise<void> {
    this.feed = { ...this.feed, ...change }
    await this.services.workspace.documents.saveDocument('feed', this.feed)
  }

  status(): FeedStatus {
    const [last] = runsOf(this.folders, 1)
    return {
      ...this.feed,
      lastRun: last && { ...last, notices: [] },
      job: this.running && { ...this.running.job },
      nextRunAt: this.nextRunAt(),
      datasetFolder: this.folders.data,
      hasDataset: hasParts(this.folders.data),
    }
  }

  /** However many times were missed, one run serves them all. */
  async runIfDue(): Promise<void> {
    const due = this.nextRunAt()
    if (this.isClosed || this.running || due === undefined || due > Date.now()) return
    const [last] = runsOf(this.folders, 1)
    if (last?.state === 'running') return
    const isServed = !this.feed.isOn && last?.state === 'done' && last.endedAt >= due
    await (isServed ? this.update({ dueAt: nextDue(this.feed) }) : this.start('schedule'))
  }

  async run(): Promise<void> {
    if (this.running || runsOf(this.folders, 1)[0]?.state === 'running')
      throw new SluiceError('changed', `${this.feed.name} is running already.`)
    this.retry = { at: 0, wait: FIRST_RETRY_MS }
    const saved = isCollector(this.feed) && this.update({ isOn: true, isPaused: false })
    await Promise.all([saved, this.start('user')])
  }

  /** Ends the job, if there is one. A collector that is on is due again at once. */
  async endJob(): Promise<void> {
    const { running } = this
    this.retry = { at: 0, wait: FIRST_RETRY_MS }
    if (!running) return
    running.job.isStopping = true
    this.changed()
    await running.started.then(({ id }) => this.services.queue.cancel(id), console.warn)
    await running.ended
  }

  /** A run that this cuts short is still due when the app starts again. */
  close(): Promise<void> {
    this.isClosed = true
    return this.endJob()
  }

  private nextRunAt(): number | undefined {
    const { isPaused, isOn, dueAt } = this.feed
    if (isPaused) return undefined
    return isOn ? (this.running ? undefined : this.retry.at) : dueAt
  }

  private async start(startedBy: FeedRun['startedBy']): Promise<void> {
    const job = { id: '', isStopping: false }
    const started = this.launcher.run(this.feed, startedBy, !this.feed.isOn)
    const startedAt = Date.now()
    const ended = started
      .then(({ id }) => this.services.queue.ended((job.id = id)))
      // Whoever asked for the run is told why it did not start.
      .catch(() => {})
      .then(() => this.settle(job.isStopping, Date.now() - startedAt))
    this.running = { started, ended, job }
    await started
    this.changed()
  }

  private async settle(wasStopped: boolean, lasted: number): Promise<void> {
    this.running = undefined
    if (this.isClosed) return
    const wait = lasted > LAST_RETRY_MS ? FIRST_RETRY_MS : this.retry.wait
    if (!wasStopped) this.retry = { at: Date.now() + wait, wait: Math.min(2 * wait, LAST_RETRY_MS) }
    await this.update({ dueAt: nextDue(this.feed) }).catch(console.warn)
    this.changed()
  }
}
