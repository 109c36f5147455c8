import type { BatchRequest } from '../../contract/conversion.ts'
import type { DocumentsApi } from '../../contract/documents.ts'
import type { Job } from '../../contract/jobs.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { KEPT_MS } from '../workspace/kept.ts'
import type { JobQueue } from './queue.ts'

/** `id` is the same for each try of one job. */
type Order = { id: string } & ({ batch: BatchRequest } | { source: Source; options?: ReadOptions })

const KIND = 'unfinished-job'

/** Notes the many-file jobs that are under way, so that the window can offer them again after it quit or crashed. */
export class UnfinishedJobs {
  private readonly documents: DocumentsApi
  private readonly queue: JobQueue
  private readonly latest = new Map<string, Job>()
  private isClosing = false

  constructor(documents: DocumentsApi, queue: JobQueue) {
    this.documents = documents
    this.queue = queue
    this.forgetOld().catch(console.warn)
  }

  /** A job runs as well without its note. */
  follow(job: Job, order: Order): void {
    const follow = async (): Promise<void> => {
      const ended = this.queue.ended(job.id)
      this.latest.set(order.id, job)
      await this.documents.saveDocument(KIND, { ...order, title: job.title, startedAt: Date.now() })
      const { state } = await ended
      if (this.latest.get(order.id) !== job) return
      this.latest.delete(order.id)
      if (state === 'done' || !this.isClosing) await this.documents.removeDocuments(KIND, [order.id])
    }
    follow().catch(console.warn)
  }

  /** The jobs that end from now on were not given up by the user. */
  close(): void {
    this.isClosing = true
  }

  private async forgetOld(): Promise<void> {
    const old = (await this.documents.documents(KIND)).filter(
      ({ startedAt }) => Date.now() - startedAt > KEPT_MS,
    )
    if (old.length > 0)
      await this.documents.removeDocuments(
        KIND,
        old.map(({ id }) => id),
      )
  }
}
