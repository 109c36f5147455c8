import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { type Failure, fromFailure } from '../../contract/errors.ts'
import type { ScanOrder } from './scan.ts'
import type { Folder } from './walk.ts'

export interface ThreadOrder extends ScanOrder {
  /** Set to stop the walk. Ending the thread from outside could catch it inside SQLite. */
  stop: Int32Array
}

export type ScanMessage = { folders: Folder[] | null } | { failure: Failure }

const WORKER = new URL(
  import.meta.url.endsWith('.ts') ? './scan-worker.ts' : './scan-worker.js',
  import.meta.url,
)

/** As `scan`, but on a thread of its own, so that a slow drive holds up no query. */
export async function scanOnThread(order: ScanOrder, signal: AbortSignal): Promise<Folder[] | null> {
  const stop = new Int32Array(new SharedArrayBuffer(4))
  const abort = (): number => Atomics.store(stop, 0, 1)
  if (signal.aborted) abort()
  signal.addEventListener('abort', abort)
  try {
    const worker = new Worker(WORKER, { workerData: { ...order, stop } satisfies ThreadOrder })
    const [message] = (await once(worker, 'message')) as ScanMessage[]
    if ('failure' in message) throw fromFailure(message.failure)
    return message.folders
  } finally {
    signal.removeEventListener('abort', abort)
  }
}
