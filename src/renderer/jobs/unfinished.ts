import { defineStore } from 'pinia'
import { computed, shallowRef } from 'vue'
import type { BatchRequest } from '../../contract/conversion.ts'
import type { Job, UnfinishedJob } from '../../contract/jobs.ts'
import { api } from '../connection/client.ts'
import { useReading } from '../opening/reading.ts'
import { useToasts } from '../ui/toasts.ts'
import { useJobs } from './jobs.ts'

/** The many-file jobs that were under way when the app or its engine stopped. */
export const useUnfinished = defineStore('unfinished', () => {
  const jobs = useJobs()
  const reading = useReading()
  const toasts = useToasts()
  const all = shallowRef<UnfinishedJob[]>([])
  /** Opening a source again goes on with it too. */
  const offered = computed(() =>
    all.value.filter(({ id }) => (jobs.ingestOf(id)?.state ?? 'failed') === 'failed'),
  )

  async function refresh(): Promise<void> {
    const [noted, known] = await Promise.all([api.documents('unfinished-job'), api.jobs()])
    // A page that is loaded again finds its jobs still running.
    all.value = noted.filter(
      ({ title }) => !known.some((job) => job.state === 'running' && job.title === title),
    )
    for (const job of jobs.inTray)
      if (job.failure && all.value.some(({ title }) => title === job.title)) jobs.dismiss(job)
  }

  function takeOff({ id }: UnfinishedJob): void {
    all.value = all.value.filter((other) => other.id !== id)
  }

  /** `ended` is the try that this one takes the place of. */
  async function resumeBatch(request: BatchRequest, ended?: Job): Promise<void> {
    const job = await toasts.attempt('It was not resumed', () => api.convertEach(request))
    if (job) jobs.track(job)
    if (job && ended) jobs.dismiss(ended)
  }

  function resume(job: UnfinishedJob): Promise<unknown> {
    takeOff(job)
    return 'batch' in job ? resumeBatch(job.batch) : reading.read(job.source, 'front', job.options)
  }

  function dismiss(job: UnfinishedJob): Promise<void> {
    takeOff(job)
    return toasts.attempt('It was not dismissed', () => api.removeDocuments('unfinished-job', [job.id]))
  }

  return { offered, refresh, resume, resumeBatch, dismiss }
})
