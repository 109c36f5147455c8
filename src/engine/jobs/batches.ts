import type { BatchRequest } from '../../contract/conversion.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import {
  type BatchItem,
  type BatchStatus,
  type Conversion,
  hasWarnings,
  type Job,
  wasInterrupted,
} from '../../contract/jobs.ts'
import { counted } from '../text/words.ts'
import type { JobQueue } from './queue.ts'

export interface BatchTask extends Pick<BatchItem, 'name' | 'path'> {
  /** Gives the conversion instead, if an interrupted run has done it. */
  start(batchId: string): Promise<Job | Conversion>
}

/** Runs its tasks one at a time, which leaves room in the queue for what the user does meanwhile. */
class Batch {
  readonly items: BatchItem[]
  private readonly queue: JobQueue
  private readonly tasks: BatchTask[]
  private readonly status: BatchStatus
  private changed: (change: Partial<Job>) => void = () => {}
  private current?: { place: number; job: Promise<Job | Conversion> }

  constructor(queue: JobQueue, folder: string, tasks: BatchTask[]) {
    this.queue = queue
    this.tasks = tasks
    this.items = tasks.map(({ name, path }) => ({
      name,
      path,
      state: 'waiting',
      conversion: null,
      failure: null,
    }))
    const counts = { waiting: tasks.length, running: 0, done: 0, failed: 0, cancelled: 0 }
    this.status = { folder, counts, warned: 0, takenOver: 0 }
  }

  async run(id: string, signal: AbortSignal, changed: (change: Partial<Job>) => void): Promise<void> {
    this.changed = changed
    signal.addEventListener('abort', () => void this.cancel([...this.items.keys()]))
    for (const [place, task] of this.tasks.entries()) {
      if (this.items[place].state !== 'waiting') continue
      this.mark(place, { state: 'running' })
      this.announce()
      this.current = { place, job: task.start(id) }
      try {
        this.mark(place, await this.outcomeOf(await this.current.job))
      } catch (error) {
        this.mark(place, { state: 'failed', failure: toFailure(error) })
      }
    }
  }

  /** Tells whether nothing is left to go on with. */
  end(request: BatchRequest): boolean {
    if (this.items.some(wasInterrupted)) this.status.resumable = request
    this.announce()
    return !this.status.resumable
  }

  async cancel(places: number[]): Promise<void> {
    for (const place of places)
      if (this.items[place]?.state === 'waiting') this.mark(place, { state: 'cancelled' })
    this.announce()
    const job =
      this.current && places.includes(this.current.place) && (await this.current.job.catch(() => null))
    if (job && 'id' in job) await this.queue.cancel(job.id)
  }

  private async outcomeOf(started: Job | Conversion): Promise<Pick<BatchItem, 'state'> & Partial<BatchItem>> {
    if (!('id' in started)) return { state: 'done', conversion: started, isTakenOver: true }
    const { state, conversion, failure } = await this.queue.ended(started.id)
    return { state, conversion, failure }
  }

  private mark(place: number, change: Pick<BatchItem, 'state'> & Partial<BatchItem>): void {
    this.status.counts[this.items[place].state]--
    this.status.counts[change.state]++
    if (change.conversion && hasWarnings(change.conversion)) this.status.warned++
    if (change.isTakenOver) this.status.takenOver++
    Object.assign(this.items[place], change)
  }

  private announce(): void {
    this.changed({ batch: structuredClone(this.status) })
  }
}

/** A batch is a job, and so is each of its inputs while it runs. Its list is asked for, since it can be long. */
export class Batches {
  private readonly queue: JobQueue
  private readonly byId = new Map<string, Batch>()

  constructor(queue: JobQueue) {
    this.queue = queue
  }

  /** `completed` is called unless an input was interrupted. */
  start(request: BatchRequest, tasks: BatchTask[], completed: () => void): Job {
    if (tasks.length === 0) throw new SluiceError('usage', 'No file is chosen.')
    const batch = new Batch(this.queue, request.folder, tasks)
    const title = `Convert ${counted(tasks.length, 'file')}`
    return this.queue.supervise({ kind: 'batch', datasetId: '', title }, async (id, signal, changed) => {
      this.byId.set(id, batch)
      await batch.run(id, signal, changed)
      if (batch.end(request)) completed()
    })
  }

  items(id: string): BatchItem[] {
    const batch = this.byId.get(id)
    if (!batch) throw new SluiceError('not-found', 'This batch’s list was lost when the engine stopped.')
    return batch.items
  }

  async cancelItem(id: string, place: number): Promise<void> {
    await this.byId.get(id)?.cancel([place])
  }
}
