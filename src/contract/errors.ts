import type { OddValue } from './columns.ts'
import type { Notice } from './dataset.ts'

export type ErrorKind =
  | 'not-found'
  | 'unsupported'
  | 'damaged'
  | 'limit'
  | 'changed'
  | 'exists'
  | 'misfit'
  | 'usage'
  | 'disk'
  | 'cancelled'
  | 'crashed'
  | 'internal'

/** Values that do not fit the type chosen for their column. */
export interface Misfits {
  /** The column's name in the source. */
  column: string
  count: number
  examples: OddValue[]
}

/** An error as plain data, so that it crosses threads and processes whole. */
export interface Failure {
  kind: ErrorKind
  /** Says which file, where and why. */
  message: string
  /** Says what to do next. */
  advice?: string
  misfits?: Misfits[]
  /** Other ways to read a source that was refused. */
  choices?: Notice['choices']
  /** The step that does not fit, from 0, and the column at fault. */
  step?: { index: number; column?: string }
  /** The place in a query or an expression, in UTF-16 units from 0. */
  position?: number
}

export class SluiceError extends Error {
  readonly failure: Failure

  constructor(kind: ErrorKind, message: string, details: Omit<Failure, 'kind' | 'message'> = {}) {
    super(message)
    this.failure = { kind, message, ...details }
  }
}

const NO_ROOM: Omit<Failure, 'message'> = { kind: 'disk', advice: 'Free some disk space and try again.' }
const NO_ACCESS: Omit<Failure, 'message'> = { kind: 'disk', advice: 'Check the permissions and try again.' }
const FAILING_DRIVE: Omit<Failure, 'message'> = {
  kind: 'disk',
  advice: 'Check that the drive is connected, and try again.',
}
const SYSTEM_FAILURES: Record<string, [string, Omit<Failure, 'message'>]> = {
  ENOENT: [
    'No such file or folder',
    { kind: 'not-found', advice: 'Check the path, and that its drive is connected.' },
  ],
  ENOSPC: ['The disk is full', NO_ROOM],
  EDQUOT: ['The disk quota is used up', NO_ROOM],
  EACCES: ['Access is denied', NO_ACCESS],
  EPERM: ['Access is denied', NO_ACCESS],
  EROFS: ['The drive is read-only', NO_ACCESS],
  EBUSY: ['Another program has locked the file', { kind: 'disk', advice: 'Close it there, and try again.' }],
  EIO: ['The drive failed to read or write', FAILING_DRIVE],
  ESTALE: ['The network drive has lost the file', FAILING_DRIVE],
  SQLITE_FULL: ['The disk is full', NO_ROOM],
  // SQLite has no room for the index of its log, or is over a quota.
  SQLITE_IOERR_SHMSIZE: ['The disk is full', NO_ROOM],
  SQLITE_IOERR_WRITE: ['The disk is full, or failed to write', NO_ROOM],
}

export function toFailure(error: unknown): Failure {
  if (error instanceof SluiceError) return error.failure
  if (!(error instanceof Error)) return { kind: 'internal', message: String(error) }
  const { code = '', path } = error as { code?: string; path?: string }
  if (!Object.hasOwn(SYSTEM_FAILURES, code)) return { kind: 'internal', message: error.message }
  const [cause, details] = SYSTEM_FAILURES[code]
  return { ...details, message: path ? `${cause}: ${path}` : `${cause}.` }
}

export function fromFailure({ kind, message, ...details }: Failure): SluiceError {
  return new SluiceError(kind, message, details)
}
