import { until } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, shallowReactive } from 'vue'
import type { Failure } from '../../contract/errors.ts'
import type { Job } from '../../contract/jobs.ts'
import { api } from '../connection/client.ts'
import { useToasts } from '../ui/toasts.ts'

export const useJobs = defineStore('jobs', () => {
  const toasts = useToasts()
  const byId = shallowReactive(new Map<string, Job>())
  const dismissed = shallowReactive(new Set<string>())
  const all = computed(() => [...byId.values()])

  /** What is running, and outcomes that the user has yet to dismiss. */
  const inTray = computed(() =>
    all.value.filter(
      ({ id, batchId, state, conversion, batch, comparison }) =>
        !batchId &&
        (state === 'running' ||
          (!dismissed.has(id) && (state === 'failed' || conversion || batch || comparison))),
    ),
  )
  const lastIngests = computed(
    () => new Map(all.value.filter(({ kind }) => kind === 'ingest').map((job) => [job.datasetId, job])),
  )
  const ingestOf = (datasetId: string): Job | undefined => lastIngests.value.get(datasetId)
  /** The job that a batch is running. */
  const partOf = ({ id }: Job): Job | undefined => all.value.find(({ batchId }) => batchId === id)

  function update(job: Job): void {
    // Its batch keeps the outcome, and may have thousands.
    if (job.batchId && job.state !== 'running') return void byId.delete(job.id)
    const earlier = job.kind === 'ingest' && ingestOf(job.datasetId)
    if (earlier && !byId.has(job.id)) dismissed.add(earlier.id)
    // A failed read keeps its preview, whose settings the user may want to change.
    byId.set(job.id, job.failure ? { ...job, preview: byId.get(job.id)?.preview ?? null } : job)
  }

  /** Takes a job as a call returned it. An event may already have brought a later state. */
  function track(job: Job): void {
    if (!byId.has(job.id)) update(job)
  }

  async function ended(job: Job): Promise<Job> {
    track(job)
    return until(() => byId.get(job.id) ?? job).toMatch(({ state }) => state !== 'running')
  }

  async function refresh(): Promise<void> {
    for (const job of await api.jobs()) if (job.state === 'running') track(job)
  }

  function failRunning(failure: Failure): void {
    for (const job of all.value) if (job.state === 'running') update({ ...job, state: 'failed', failure })
  }

  const cancel = (job: Job): Promise<void> =>
    toasts.attempt('The job was not cancelled', () => api.cancel(job.id))
  const dismiss = (job: Job): void => void dismissed.add(job.id)

  return { all, byId, inTray, ingestOf, partOf, update, track, ended, refresh, failRunning, cancel, dismiss }
})
