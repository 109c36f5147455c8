import type { ZodType } from 'zod'
import type { Notice } from '../../contract/dataset.ts'
import type { FeedCounts, FeedOutcome, FeedPreview, FeedReach } from '../../contract/feeds/feed.ts'
import type { Meter } from '../jobs/meter.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** By `SecretNeed.name`. Only those that the feed says it needs. */
export type Secrets = Record<string, string | undefined>

export interface FeedContext {
  /** The workspace's folder. */
  home: string
  secrets: Secrets
  /** Empty, and cleared afterwards. */
  scratch: string
  /** Asks for an orderly stop. The process may also be killed at any moment. */
  signal: AbortSignal
}

/** No two runs of one feed overlap. */
export interface RunContext extends FeedContext {
  /** The feed's own, which outlasts a run. */
  stateFolder: string
  /** Where the parts of a `dataset` sink go. */
  datasetFolder: string
  meter: Meter
  /** A collector takes what is there and ends, instead of waiting for more. */
  once: boolean
  /** Set if the run before did not end well: when the first of such runs in a row began. */
  unfinishedSince?: number
  /** Tells how the run stands so far. New parts show in the feed's dataset after this. */
  report(counts: FeedCounts, notice?: Notice): void
}

export type TidyContext = Pick<RunContext, 'secrets' | 'stateFolder'>

/** One kind of feed. It is loaded only when a feed of its kind is used. */
export interface FeedKind<Settings> {
  schema: ZodType<Settings>
  /** Touches nothing. Only a workspace knows the keys of its stores in S3. */
  reach(settings: Settings, workspace?: Workspace): FeedReach
  /** The settings with each of their paths changed, as a recipe's file needs. */
  withPaths(settings: Settings, change: (path: string) => string): Settings
  /** Reaches both ends and changes nothing. Gives what it found, in sentences, or fails with the cause. */
  test(settings: Settings, context: FeedContext): Promise<string[]>
  preview(settings: Settings, context: FeedContext): Promise<FeedPreview>
  run(settings: Settings, context: RunContext): Promise<FeedOutcome>
  /** Clears what a run that died has left at the other end. */
  tidy?(settings: Settings, context: TidyContext): Promise<void>
}
