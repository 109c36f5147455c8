import type { JobQueue } from './jobs/queue.ts'
import type { Workspace } from './workspace/workspace.ts'

/** What a part of the window's engine is handed. */
export interface Services {
  workspace: Workspace
  queue: JobQueue
  /** Tells the window that datasets have changed. */
  announce(): Promise<void>
}
