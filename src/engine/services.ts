import type { SecretNeed } from '../contract/feeds/feed.ts'
import type { Secrets } from './feeds/kind.ts'
import type { JobQueue } from './jobs/queue.ts'
import type { UnfinishedJobs } from './jobs/unfinished.ts'
import type { Shaper } from './steps/shaper.ts'
import type { Workspace } from './workspace/workspace.ts'

/** What a part of the window's engine is handed. */
export interface Services {
  workspace: Workspace
  queue: JobQueue
  unfinished: UnfinishedJobs
  /** The one that the window's views use, which has their slow steps worked out already. */
  shaper(): Promise<Shaper>
  /** Tells the window that datasets have changed. */
  announce(): Promise<void>
  /** Fails if one that is not optional is missing. */
  secrets(needs: SecretNeed[]): Promise<Secrets>
}
