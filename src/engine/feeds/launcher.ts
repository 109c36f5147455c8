import pLimit, { type LimitFunction } from 'p-limit'
import { fromFailure } from '../../contract/errors.ts'
import type { Vault } from '../../contract/feeds/secrets.ts'
import { type Feed, type FeedRun, isCollector } from '../../contract/feeds/feed.ts'
import type { Job } from '../../contract/jobs.ts'
import type { Services } from '../services.ts'
import type { TrialResult, Trials } from './job.ts'
import { kindOf } from './kinds.ts'
import type { FeedOrder } from './run.ts'
import { findSecrets } from './secrets.ts'

/** For each kind, so that neither a long download nor a morning's catching up keeps a file from opening. */
const RUNS_AT_ONCE = 2
const AT_ONCE = pLimit(Infinity)
const TRIAL_TITLES = { test: 'Test', preview: 'Preview' }

export interface Launcher {
  run(feed: Feed, startedBy: FeedRun['startedBy'], once: boolean): Promise<Job>
  /** In a process too, since a driver may block its thread or never answer. */
  attempt<Task extends keyof Trials>(task: Task, feed: Feed): Promise<Trials[Task]>
}

/** Starts the jobs of feeds, each with only the secrets that it needs. */
export function createLauncher({ workspace, queue, secrets: required }: Services, vault: Vault): Launcher {
  const { home } = workspace.stores
  const places: Record<string, LimitFunction> = {}
  const needsOf = async ({ settings }: Feed) => (await kindOf(settings)).reach(settings, workspace).secrets

  async function tidyIfItDies({ id, title }: Job, order: FeedOrder): Promise<void> {
    if ((await queue.ended(id)).failure?.kind !== 'crashed' || !(await kindOf(order.settings)).tidy) return
    queue.start({
      kind: 'feed',
      datasetId: '',
      title: `Tidying after ${title}`,
      spec: { kind: 'feed', task: 'tidy', ...order },
      places: AT_ONCE,
      finish: async () => ({}),
      cleanUp() {},
    })
  }

  return {
    async run(feed, startedBy, once) {
      const { id, name, settings } = feed
      // One that is missing fails the run itself, so that the history tells of it.
      const secrets = await findSecrets(await needsOf(feed), vault)
      const folder = workspace.newWorkFolder()
      const order: FeedOrder = { id, settings, startedBy, once, home, secrets, folder }
      const job = queue.start<FeedRun>({
        kind: 'feed',
        datasetId: '',
        title: name,
        spec: { kind: 'feed', task: 'run', ...order },
        places: isCollector(feed) ? AT_ONCE : (places[settings.kind] ??= pLimit(RUNS_AT_ONCE)),
        stopsInOrder: true,
        // Its history has the outcome. In the tray, each night's failure would add a line.
        finish: async () => ({}),
        cleanUp: () => workspace.scratch.remove(folder),
      })
      void tidyIfItDies(job, order)
      return job
    },

    async attempt(task, feed) {
      const secrets = await required(await needsOf(feed))
      const folder = workspace.newWorkFolder()
      let result: TrialResult | undefined
      const { id } = queue.start<TrialResult>({
        kind: 'feed',
        datasetId: '',
        title: `${TRIAL_TITLES[task]} of ${feed.name}`,
        spec: { kind: 'feed', task, settings: feed.settings, home, secrets, folder },
        places: AT_ONCE,
        async finish(given) {
          result = given
          return {}
        },
        cleanUp: () => workspace.scratch.remove(folder),
      })
      const { failure } = await queue.ended(id)
      if (result && 'found' in result) return result.found as Trials[typeof task]
      throw fromFailure(result?.failure ?? failure ?? { kind: 'cancelled', message: 'It was cancelled.' })
    },
  }
}
