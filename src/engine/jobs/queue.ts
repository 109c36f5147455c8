import pLimit, { type LimitFunction } from 'p-limit'
import { type Failure, fromFailure, SluiceError, toFailure } from '../../contract/errors.ts'
import type { Job } from '../../contract/jobs.ts'
import { ifPossible } from '../workspace/scratch.ts'
import { Meter } from './meter.ts'
import type { JobSpec, SpawnJob } from './protocol.ts'

/** Each job uses every core, so more at once would only add memory. Two let a small one pass a large one. */
const MAX_RUNNING = 2
const KEPT_FINISHED = 50
const STOP_WAIT_MS = 10_000

type JobLabel = Pick<Job, 'kind' | 'datasetId' | 'batchId' | 'title'>

export interface JobOrder<Result> extends JobLabel {
  spec: JobSpec
  /** Where it waits its turn, if not for one of the queue's own places. */
  places?: LimitFunction
  /** Cancelling asks it to stop, and ends its process only if that takes long. */
  stopsInOrder?: boolean
  /** Takes the result over, and gives what the job should show of it. */
  finish(result: Result, signal: AbortSignal, meter: Meter): Promise<Partial<Job>>
  /** Runs however the job ends, once its process is gone. */
  cleanUp(): void
}

interface Entry {
  job: Job
  stop: AbortController
  ended: Promise<void>
}

/** Runs jobs, each in a process of its own, and keeps track of how they stand. */
export class JobQueue {
  private readonly entries = new Map<string, Entry>()
  private readonly limit = pLimit(MAX_RUNNING)
  private readonly spawn: SpawnJob
  private readonly changed: (job: Job) => void

  constructor(spawn: SpawnJob, changed: (job: Job) => void) {
    this.spawn = spawn
    this.changed = changed
  }

  list(): Job[] {
    return [...this.entries.values()].map(({ job }) => job)
  }

  running(datasetId: string): Job[] {
    return this.list().filter((job) => job.datasetId === datasetId && job.state === 'running')
  }

  start<Result>(order: JobOrder<Result>): Job {
    return this.enter(order, (entry) => this.see(entry, order))
  }

  /** A job with no process of its own. `work` starts other jobs, and stops them when it is signalled. */
  supervise(
    label: JobLabel,
    work: (id: string, signal: AbortSignal, changed: (change: Partial<Job>) => void) => Promise<void>,
  ): Job {
    return this.enter(label, async (entry) => {
      await work(entry.job.id, entry.stop.signal, (change) => this.update(entry, change))
      const outcome = entry.job.failure ? 'failed' : 'done'
      this.update(entry, { state: entry.stop.signal.aborted ? 'cancelled' : outcome })
    })
  }

  /** How a job that was just started ends. */
  async ended(id: string): Promise<Job> {
    const entry = this.entries.get(id)!
    await entry.ended
    return entry.job
  }

  private enter({ kind, datasetId, batchId, title }: JobLabel, see: (entry: Entry) => Promise<void>): Job {
    const job: Job = {
      id: crypto.randomUUID(),
      kind,
      datasetId,
      batchId,
      title,
      state: 'running',
      progress: null,
      preview: null,
      conversion: null,
      failure: null,
    }
    const entry: Entry = { job, stop: new AbortController(), ended: Promise.resolve() }
    for (const { id } of this.list()
      .filter(({ state }) => state !== 'running')
      .slice(0, -KEPT_FINISHED))
      this.entries.delete(id)
    this.entries.set(job.id, entry)
    this.changed(job)
    entry.ended = see(entry)
    return job
  }

  async cancel(id: string): Promise<void> {
    const entry = this.entries.get(id)
    entry?.stop.abort()
    await entry?.ended
  }

  async cancelAll(jobs: Job[]): Promise<void> {
    await Promise.all(jobs.map(({ id }) => this.cancel(id)))
  }

  private update(entry: Entry, change: Partial<Job>): void {
    this.changed((entry.job = { ...entry.job, ...change }))
  }

  private async see<Result>(entry: Entry, order: JobOrder<Result>): Promise<void> {
    let ending: Partial<Job>
    try {
      const result = await this.whenFree(order.places ?? this.limit, entry.stop.signal, () =>
        this.run(entry, order),
      )
      const meter = new Meter((progress) => this.update(entry, { progress }))
      ending = { ...(await order.finish(result as Result, entry.stop.signal, meter)), state: 'done' }
    } catch (error) {
      ending = entry.stop.signal.aborted
        ? { state: 'cancelled' }
        : { state: 'failed', failure: toFailure(error) }
    }
    ifPossible(() => order.cleanUp())
    this.update(entry, { ...ending, preview: null })
  }

  /** A job that is cancelled while it waits ends at once, and not when its turn comes. */
  private whenFree(
    places: LimitFunction,
    signal: AbortSignal,
    work: () => Promise<unknown>,
  ): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal.addEventListener('abort', reject)
      places(() => {
        signal.removeEventListener('abort', reject)
        signal.throwIfAborted()
        return work()
      }).then(resolve, reject)
    })
  }

  private async run(
    entry: Entry,
    { spec, stopsInOrder }: Pick<JobOrder<unknown>, 'spec' | 'stopsInOrder'>,
  ): Promise<unknown> {
    let last: { result: unknown } | { failure: Failure } | undefined
    const child = this.spawn(spec, (message) => {
      if ('progress' in message || 'preview' in message) return this.update(entry, message)
      last = message
      child.kill()
    })
    let patience: NodeJS.Timeout | undefined
    function stop(): void {
      if (!stopsInOrder) return child.kill()
      child.stop()
      patience = setTimeout(child.kill, STOP_WAIT_MS)
    }
    entry.stop.signal.addEventListener('abort', stop)
    const cause = await child.exited
    entry.stop.signal.removeEventListener('abort', stop)
    clearTimeout(patience)
    if (!last)
      throw new SluiceError('crashed', `The job for ${entry.job.title} stopped: ${cause}.`, {
        advice: stopsInOrder ? 'Run it again.' : 'Nothing was left half done. Try again.',
      })
    if ('failure' in last) throw fromFailure(last.failure)
    return last.result
  }
}
