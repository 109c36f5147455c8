import type { Failure } from '../../../contract/errors.ts'
import type { Bucket } from '../../../contract/feeds/bucket.ts'
import type { Meter } from '../../jobs/meter.ts'
import type { Storage } from '../storage.ts'

/** What a task's row holds beside its number. The rest is in the round's folder, which it tells how to reach. */
export interface Ticket {
  buckets: Bucket[]
  round: string
  /** The folder that outlasts the round, for what its tasks leave to later ones. */
  work: string
}

/** In a round's folder. The desktop rewrites the lease while it waits, and tasks end once it is gone or still. */
export const LEASE = 'lease'
export const LEASE_RENEWAL_MS = 10_000
export const ORDER = 'order'
export const INPUTS = 'inputs'
export const NOTES = 'notes'

export interface Order {
  task: string
  /** What all of the round's tasks are told. */
  common: unknown
}

export interface TaskInput {
  input: unknown
  threads: number
}

/** How a task stands. Spark hands over no answer before it has all, so progress goes by the storage. */
export interface Note {
  fraction: number
  bytes: number
  rows: number
  isDone?: boolean
  failure?: Failure
}

export type Answer = { value: unknown } | { failure: Failure }

/** Marks a failure in a task's standard error, which Spark quotes after its last try. */
export const FAILURE_MARK = 'sluice-failure:'

/** What one attempt at a task works with. No two attempts share a folder. */
export interface Attempt {
  storage: Storage
  threads: number
  meter: Meter
  /** Gives a new folder for files that may be kept or moved. */
  newFolder(): Promise<string>
  /** Gives a path to read, copying an object to this machine. */
  fetch: (location: string, version?: Parameters<Storage['fetch']>[2]) => Promise<string>
  /** Gives the location at which a later task finds a file of one of the attempt's folders. */
  keep(file: string): Promise<string>
}
