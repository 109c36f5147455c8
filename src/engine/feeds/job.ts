import { type Failure, toFailure } from '../../contract/errors.ts'
import type { FeedPreview } from '../../contract/feeds/feed.ts'
import type { Meter } from '../jobs/meter.ts'
import { feedFolders } from './folders.ts'
import { kindOf } from './kinds.ts'
import { withFeedLock } from './lock.ts'
import { type FeedOrder, runFeed } from './run.ts'
import { scrubbed } from './scrub.ts'

export interface Trials {
  test: string[]
  preview: FeedPreview
}

type Trial = Pick<FeedOrder, 'settings' | 'home' | 'secrets' | 'folder'> & { task: keyof Trials }

export type FeedJob = (FeedOrder & { task: 'run' }) | (FeedOrder & { task: 'tidy' }) | Trial

/** A trial's failure is its answer, which the form shows and the tray does not. */
export type TrialResult = { found: Trials[keyof Trials] } | { failure: Failure }

async function tryFeed(
  { task, settings, home, secrets, folder }: Trial,
  signal: AbortSignal,
): Promise<TrialResult> {
  const kind = await kindOf(settings)
  const context = { home, secrets, signal, scratch: folder }
  try {
    if (task === 'test') return { found: scrubbed(await kind.test(settings, context), secrets) }
    const preview = await kind.preview(settings, context)
    return { found: { ...preview, notices: scrubbed(preview.notices, secrets) } }
  } catch (error) {
    return { failure: scrubbed(toFailure(error), secrets) }
  }
}

async function tidyFeed({ id, home, settings, secrets }: FeedOrder): Promise<null> {
  const [folders, kind] = [feedFolders(home, id), await kindOf(settings)]
  // If this fails, the feed's next run does it.
  await withFeedLock(folders, async () =>
    kind.tidy?.(settings, { secrets, stateFolder: folders.state }),
  ).catch(() => {})
  return null
}

export const serveFeedJob = (job: FeedJob, meter: Meter, signal: AbortSignal): Promise<unknown> =>
  job.task === 'run'
    ? runFeed(job, { meter, signal })
    : job.task === 'tidy'
      ? tidyFeed(job)
      : tryFeed(job, signal)
