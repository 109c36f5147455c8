import type { BatchRequest } from './conversion.ts'
import type { Caveat } from './data-type.ts'
import type { FormatComparison } from './format-comparison.ts'
import type { Notice, Preview, RowAccounting } from './dataset.ts'
import type { Failure } from './errors.ts'
import type { ReadOptions, Source } from './recipe.ts'

export interface Progress {
  /** What is being done, such as `Reading` or `Writing`. */
  stage: string
  /** Of this stage, from 0 to 1. */
  fraction: number
  /** Unpacked bytes read, or bytes written. */
  bytes: number
  rows: number
  bytesPerSecond: number
  secondsLeft: number | null
  /** On a cluster, where many are read at once. */
  files?: { done: number; all: number }
}

export interface Conversion {
  path: string
  /** Of the source, before any steps. */
  rows: RowAccounting
  rowsWritten: number
  /** Rows set aside in the other tables that steps or a query read. The notices tell which. */
  setAsideElsewhere: number
  sourceBytes: number
  outputBytes: number
  /** Lists the rows set aside, if there are any. */
  rejectsPath: string | null
  /** Lists the values that a type override made missing, if there are any. */
  replacedPath: string | null
  seconds: number
  /** How many, if the output is a partitioned folder. */
  partitions?: number
  /** How many files, if a cluster wrote it as a folder. */
  parts?: number
  caveats: Caveat[]
  /** From reading the source. */
  notices: Notice[]
  /** Set if there were steps. */
  steps?: {
    /** Theirs, and the warnings of the other tables that they read. */
    notices: Notice[]
    codeTablePaths: string[]
  }
}

/** One input of a batch, and what became of it. */
export interface BatchItem extends Pick<Job, 'conversion' | 'failure'> {
  name: string
  /** Of its output. */
  path: string
  state: 'waiting' | Job['state']
  /** Set if an interrupted run of the batch had done it. */
  isTakenOver?: boolean
}

export interface BatchStatus {
  folder: string
  counts: Record<BatchItem['state'], number>
  /** How many outputs have rows set aside, a warning or a lossy caveat. */
  warned: number
  /** How many of those done an interrupted run had done. */
  takenOver: number
  /** Set once it has ended, if running it again would go on from where it stopped. */
  resumable?: BatchRequest
}

/** A batch or a read of many files that has begun and not ended. Asking for it again goes on from its finished files. */
export type UnfinishedJob = { id: string; title: string; startedAt: number } & (
  { batch: BatchRequest } | { source: Source; options?: ReadOptions }
)

/** Whether work stopped for a reason that says nothing against its input. */
export function wasInterrupted({ state, failure }: Pick<BatchItem, 'state' | 'failure'>): boolean {
  return state === 'cancelled' || ['crashed', 'disk', 'changed', 'not-found'].includes(failure?.kind ?? '')
}

export function hasWarnings({ rows, caveats, notices }: Conversion): boolean {
  return (
    rows.setAside > 0 ||
    caveats.some(({ level }) => level === 'lossy') ||
    notices.some(({ level }) => level === 'warning')
  )
}

export interface Job {
  id: string
  kind: 'ingest' | 'convert' | 'batch' | 'compare' | 'feed' | 'query'
  /** Empty if it works on no dataset. */
  datasetId: string
  /** Of the batch that it is part of. */
  batchId?: string
  /** The dataset's name, or the output's file name. */
  title: string
  state: 'running' | 'done' | 'failed' | 'cancelled'
  progress: Progress | null
  /** Set once an ingest has probed its source. */
  preview: Preview | null
  conversion: Conversion | null
  batch?: BatchStatus
  comparison?: FormatComparison
  failure: Failure | null
}
