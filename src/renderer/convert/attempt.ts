import { computed, type ComputedRef, shallowRef, watch } from 'vue'
import { type Failure, toFailure } from '../../contract/errors.ts'
import type { Job } from '../../contract/jobs.ts'
import {
  isFolderOutput,
  isPartitioned,
  type Output,
  outputExtension,
  type OutputSettings,
} from '../../contract/recipe.ts'
import { desktop } from '../connection/client.ts'
import { useJobs } from '../jobs/jobs.ts'

/** Asks where to write. Null if the user cancels. */
export async function chooseOutput(
  stem: string,
  settings: OutputSettings & Pick<Output, 'inParts'>,
): Promise<Pick<Output, 'path' | 'replace'> | null> {
  const extension = outputExtension(settings.format, settings.codec)
  if (!isFolderOutput(settings)) return desktop.call('chooseSaveTarget', stem, extension)
  const path = await desktop.call('chooseNewFolder', isPartitioned(settings) ? stem : stem + extension)
  return path === null ? null : { path }
}

interface Attempt {
  /** While it runs, and once it has written its output. */
  shownJob: ComputedRef<Job | undefined>
  failure: ComputedRef<Failure | undefined>
  start(begin: () => Promise<Job>): Promise<void>
  /** A failure is about the choices that it was tried with. */
  forget(): void
}

/** A dialog's latest try at a conversion. */
export function useAttempt(): Attempt {
  const jobs = useJobs()
  const latest = shallowRef<{ jobId?: string; failure?: Failure }>({})
  const job = computed(() => jobs.byId.get(latest.value.jobId ?? ''))
  const shownJob = computed(() =>
    job.value?.state === 'running' || job.value?.conversion ? job.value : undefined,
  )
  // The tray need not repeat an outcome that the dialog shows.
  watch(job, (now) => now && now.state !== 'running' && jobs.dismiss(now))

  async function start(begin: () => Promise<Job>): Promise<void> {
    try {
      const started = await begin()
      jobs.track(started)
      latest.value = { jobId: started.id }
    } catch (error) {
      latest.value = { failure: toFailure(error) }
    }
  }

  return {
    shownJob,
    failure: computed(() => latest.value.failure ?? job.value?.failure ?? undefined),
    start,
    forget: () => void (shownJob.value || (latest.value = {})),
  }
}
