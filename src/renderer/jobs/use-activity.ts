import { computed, watch } from 'vue'
import type { Activity } from '../../contract/desktop.ts'
import type { Job } from '../../contract/jobs.ts'
import { desktop } from '../connection/client.ts'
import { counted, formatDuration } from '../ui/format.ts'
import { useToasts } from '../ui/toasts.ts'
import { useUnsavedEdits } from '../workspace/unsaved.ts'
import { useJobs } from './jobs.ts'

/** By then the user may have turned to something else. */
const LONG_SECONDS = 20
const TOAST_MS = 8000

function fractionOf({ batch, progress }: Job): number | undefined {
  if (!batch) return progress?.fraction
  const { waiting, running, done, failed, cancelled } = batch.counts
  const ended = done + failed + cancelled
  return ended / (ended + waiting + running)
}

function outcomeOf({ title, failure, batch }: Job): string {
  if (failure) return `${title} failed`
  return batch?.counts.failed
    ? `${title}: ${counted(batch.counts.failed, 'file')} failed`
    : `${title} is done`
}

/** Tells the desktop what is running, and the user when a long job has ended. */
export function useActivity(): void {
  const jobs = useJobs()
  const toasts = useToasts()
  const unsaved = useUnsavedEdits()
  // Nothing is lost with a query, and its answer shows by itself.
  const running = computed(() =>
    jobs.all.filter(({ state, batchId, kind }) => state === 'running' && !batchId && kind !== 'query'),
  )
  const startedAt = new Map<string, number>()

  const activity = computed((): Activity => {
    const fractions = running.value.flatMap((job) => fractionOf(job) ?? [])
    const sum = fractions.reduce((total, fraction) => total + fraction, 0)
    return {
      titles: running.value.map(({ title }) => title),
      unsaved: unsaved.value,
      fraction: fractions.length > 0 ? Math.round((100 * sum) / fractions.length) / 100 : null,
    }
  })
  watch(
    () => JSON.stringify(activity.value),
    () => desktop.call('showActivity', activity.value),
    { immediate: true },
  )

  async function announce(job: Job, seconds: number): Promise<void> {
    const [outcome, duration] = [outcomeOf(job), formatDuration(Math.round(seconds))]
    const wasAway = await desktop.call('notifyIfAway', outcome, `After ${duration}`)
    // The tray shows a failure, with its cause.
    if (!wasAway && !job.failure) toasts.confirm(`${outcome}, after ${duration}`, TOAST_MS)
  }

  watch(running, (now) => {
    for (const { id } of now) if (!startedAt.has(id)) startedAt.set(id, Date.now())
    for (const [id, start] of startedAt) {
      const job = jobs.byId.get(id)!
      if (job.state === 'running') continue
      startedAt.delete(id)
      const seconds = (Date.now() - start) / 1000
      if (job.state !== 'cancelled' && seconds >= LONG_SECONDS) void announce(job, seconds)
    }
  })
}
