import type { Notice } from '../../contract/dataset.ts'
import type { FeedCounts } from '../../contract/feeds/feed.ts'
import type { RunContext } from '../feeds/kind.ts'
import { counted } from '../text/words.ts'

const REPEAT_AFTER_MS = 60_000
const MAX_TOPICS = 1000

/** A run's counts and notices. A run may last for months, so what keeps happening is said once a minute. */
export class Tally {
  readonly counts: Required<FeedCounts> = { rows: 0, files: 0, bytes: 0, setAside: 0 }
  private readonly report: RunContext['report']
  private readonly saidAt = new Map<string, number>()
  private readonly totals = new Map<string, Notice>()
  private readonly drops = new Map<string, number>()

  constructor(report: RunContext['report']) {
    this.report = report
  }

  /** A collector of events has no files to count. */
  get shown(): FeedCounts {
    return { ...this.counts, files: this.counts.files || undefined }
  }

  add(counts: FeedCounts): void {
    for (const [name, count] of Object.entries(counts)) this.counts[name as keyof FeedCounts] += count
    this.report(this.shown)
  }

  /** Gives whether it was said. */
  say(notice: Notice, topic = notice.message): boolean {
    if (performance.now() - (this.saidAt.get(topic) ?? -Infinity) < REPEAT_AFTER_MS) return false
    if (this.saidAt.size >= MAX_TOPICS) this.saidAt.clear()
    this.saidAt.set(topic, performance.now())
    this.report(this.shown, notice)
    return true
  }

  warn(message: string, topic?: string): void {
    this.say({ level: 'warning', message }, topic)
  }

  setAside(count: number, what: string, reason: string): void {
    if (count === 0) return
    this.add({ setAside: count })
    this.warn(`Set aside ${what}: ${reason}`, reason)
  }

  /** For what was turned away with no way to tell its sender. */
  drop(noun: string, why: string): void {
    const total = (this.drops.get(why) ?? 0) + 1
    this.drops.set(why, total)
    const notice: Notice = {
      level: 'warning',
      message: `Dropped ${counted(total, noun)} in this run, since ${why}.`,
    }
    if (this.say(notice, why)) this.totals.delete(why)
    else this.totals.set(why, notice)
  }

  /** Says the totals that have grown since they were last said, if it is time. */
  catchUp(): void {
    for (const [why, notice] of this.totals) if (this.say(notice, why)) this.totals.delete(why)
  }

  get unsaid(): Notice[] {
    return [...this.totals.values()]
  }
}
