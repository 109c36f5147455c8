import type { Preview, RowAccounting } from './dataset.ts'
import type { Failure } from './errors.ts'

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
}

export interface Conversion {
  path: string
  rows: RowAccounting
  sourceBytes: number
  outputBytes: number
  /** Lists the rows set aside, if there are any. */
  rejectsPath: string | null
  /** Lists the values that a type override made missing, if there are any. */
  replacedPath: string | null
  seconds: number
}

export interface Job {
  id: string
  kind: 'ingest' | 'convert'
  datasetId: string
  /** The dataset's name, or the output's file name. */
  title: string
  state: 'running' | 'done' | 'failed' | 'cancelled'
  progress: Progress | null
  /** Set once an ingest has probed its source. */
  preview: Preview | null
  conversion: Conversion | null
  failure: Failure | null
}
