import type { Column } from '../columns.ts'
import type { Notice } from '../dataset.ts'
import type { Failure } from '../errors.ts'
import type { CollectSettings } from './collect.ts'
import type { DeliverSettings } from './deliver.ts'
import type { DownloadSettings } from './download.ts'
import type { ImportSettings } from './import.ts'

export type FeedSettings = ImportSettings | CollectSettings | DownloadSettings | DeliverSettings

/** A password, key or token that a feed uses. */
export interface SecretNeed {
  /** Names the place that it is sent to, so that no recipe can send it to another. */
  name: string
  /** Such as `Password of ann at db.example.org`. */
  label: string
  isOptional?: boolean
}

/** What a feed touches, in words, for someone who is about to run it. */
export interface FeedReach {
  reads: string[]
  writes: string[]
  secrets: SecretNeed[]
}

export interface FeedPreview {
  columns: Pick<Column, 'name' | 'type'>[]
  /** In their text form. */
  rows: (string | null)[][]
  /** What a run would first have the server do, such as its CREATE TABLE. */
  statement?: string
  notices: Notice[]
}

/** Those that apply. */
export interface FeedCounts {
  rows?: number
  files?: number
  bytes?: number
  setAside?: number
}

export interface FeedOutcome {
  counts: FeedCounts
  /** One sentence. */
  summary: string
  notices: Notice[]
}

export interface FeedRun extends FeedOutcome {
  /** Milliseconds since 1970. No two runs of a feed have the same. */
  startedAt: number
  /** For one that is running or was interrupted: when it last reported. */
  endedAt: number
  startedBy: 'user' | 'schedule' | 'command'
  /** A run is `interrupted` if its process died. */
  state: 'running' | 'done' | 'stopped' | 'failed' | 'interrupted'
  /** How many older notices were dropped. */
  noticesLeftOut: number
  failure?: Failure
}

/** What the user makes of a feed, and a recipe holds. Its state in the workspace goes by its id. */
export interface Feed {
  id: string
  name: string
  /** Five fields of cron, in this computer's time zone. */
  schedule?: string
  settings: FeedSettings
}

export interface SavedFeed extends Feed {
  /** It starts only when it is told to. */
  isPaused?: boolean
  /** A collector that was started, and not stopped since. It starts again with the app. */
  isOn?: boolean
  /** The schedule's first time that no run has served. Milliseconds since 1970. */
  dueAt?: number
}

export interface FeedStatus extends SavedFeed {
  /** Without its notices. */
  lastRun?: FeedRun
  /** Set while the window runs it, or is about to. */
  job?: { id: string; isStopping: boolean }
  nextRunAt?: number
  /** Where the parts of a `dataset` sink go. */
  datasetFolder: string
  hasDataset: boolean
}

/** It runs until it is stopped, unless it is run once. */
export const isCollector = ({ settings }: Pick<Feed, 'settings'>): boolean => settings.kind === 'collect'
