/** From the query process to main. */
export type QueryRequest = { type: 'fork-job'; job: number } | { type: 'kill-job'; job: number }

/** From main to the query process. `window`, `job-forked` and `vault` come with a port. */
export type QueryNotice =
  | { type: 'window' }
  | { type: 'job-forked'; job: number }
  | { type: 'job-exited'; job: number; cause: string }
  | { type: 'vault' }
  | { type: 'close' }
