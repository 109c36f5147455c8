import type { SaveTarget } from '../desktop.ts'
import type { Source } from '../recipe.ts'
import type { Feed, FeedPreview, FeedReach, FeedRun, FeedSettings, FeedStatus } from './feed.ts'

export interface OpenedFeed {
  /** Of its recipe. */
  path: string
  feed: Feed
  reach: FeedReach
}

/** What makes the system run a feed on its schedule. */
export interface SchedulerLines {
  cron: string
  /** For PowerShell. */
  taskScheduler: string
  /** False if Task Scheduler has no trigger for the schedule, so that the line sets none. */
  hasTrigger: boolean
  /** The environment variables that its secrets are taken from. */
  variables: { name: string; label: string }[]
}

export interface FeedsApi {
  /** Oldest first. */
  feeds(): Promise<FeedStatus[]>
  /** Refuses what could not run. A running collector starts again if its settings have changed. */
  saveFeed(feed: Feed, options?: { isPaused?: boolean }): Promise<void>
  /** Also stops a collector. Times that pass meanwhile are not caught up. */
  pauseFeed(id: string, isPaused: boolean): Promise<void>
  /** With its state, its history and its dataset. What it wrote elsewhere stays. */
  removeFeed(id: string): Promise<void>
  /** Resolves once its job is started. */
  runFeed(id: string): Promise<void>
  /** Resolves once its process has ended. */
  stopFeed(id: string): Promise<void>
  /** Newest first. */
  feedRuns(id: string): Promise<FeedRun[]>
  /** The table of all the parts of its `dataset` sink, for `open`. */
  feedTable(id: string): Promise<Source>

  /** The settings may be unfinished. */
  feedReach(settings: FeedSettings): Promise<FeedReach>
  testFeed(feed: Feed): Promise<string[]>
  previewFeed(feed: Feed): Promise<FeedPreview>
  /** The next few. Fails for a schedule that cannot be used. */
  scheduleTimes(schedule: string): Promise<number[]>
  /** For a saved feed with a schedule. */
  schedulerLines(id: string): Promise<SchedulerLines>

  saveFeedRecipe(target: SaveTarget, feed: Feed): Promise<void>
  /** Null for a recipe that is not a feed's. Nothing is saved or run. */
  readFeedRecipe(path: string): Promise<OpenedFeed | null>
}
