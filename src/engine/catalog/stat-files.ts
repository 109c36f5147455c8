import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { FACTS, type Listing, splitPaths } from './listing.ts'

/** In place of a size. */
const GONE = -1
export const UNREADABLE = -2

const BATCH_FILES = 128
/** Fewer files are done before a thread has started. */
const FILES_PER_HELPER = 25_000
const MAX_HELPERS = 3
const HELPER = new URL(
  import.meta.url.endsWith('.ts') ? './stat-worker.ts' : './stat-worker.js',
  import.meta.url,
)

export interface StatWork {
  /** Ends in a separator. */
  root: string
  facts: Float64Array
  /** How many batches are claimed. */
  claimed: Int32Array
  isDone: Int32Array
}

/** Such a file went while the walk ran, or is a link that leads nowhere. A name that is not UTF-8 only seems to. */
export function isGone(path: string, error: unknown): boolean {
  return (
    ['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code!) &&
    !path.includes('\ufffd')
  )
}

function statBatch({ root, facts, isDone }: StatWork, paths: string[], batch: number): void {
  const end = Math.min(paths.length, (batch + 1) * BATCH_FILES)
  for (let file = batch * BATCH_FILES; file < end; file++) {
    try {
      const { size, mtimeMs, ctimeMs } = statSync(root + paths[file])
      facts[file * FACTS] = size
      facts[file * FACTS + 1] = mtimeMs
      facts[file * FACTS + 2] = ctimeMs
    } catch (error) {
      facts[file * FACTS] = isGone(paths[file], error) ? GONE : UNREADABLE
    }
  }
  Atomics.store(isDone, batch, 1)
}

export function statUnclaimed(work: StatWork, paths: string[], checkStop?: () => void): void {
  for (let batch; (batch = Atomics.add(work.claimed, 0, 1)) < work.isDone.length; checkStop?.())
    statBatch(work, paths, batch)
}

/** Asking for the files' facts is most of a scan, so other threads help with many files. */
export function statFiles(root: string, joinedPaths: string, checkStop?: () => void): Listing {
  const paths = splitPaths(joinedPaths)
  const batches = Math.ceil(paths.length / BATCH_FILES)
  const work: StatWork = {
    root,
    facts: new Float64Array(new SharedArrayBuffer(paths.length * FACTS * 8)),
    claimed: new Int32Array(new SharedArrayBuffer(4)),
    isDone: new Int32Array(new SharedArrayBuffer(batches * 4)),
  }
  const helpers = Math.min(
    MAX_HELPERS,
    availableParallelism() - 1,
    Math.floor(paths.length / FILES_PER_HELPER),
  )
  for (let helper = 0; helper < helpers; helper++)
    new Worker(HELPER, { workerData: { work, paths: joinedPaths } }).unref()
  try {
    statUnclaimed(work, paths, checkStop)
  } finally {
    Atomics.store(work.claimed, 0, batches)
  }
  // Doing a helper's last batch again is as quick as waiting for it.
  for (let batch = 0; batch < batches; batch++)
    if (!Atomics.load(work.isDone, batch)) statBatch(work, paths, batch)
  return { paths, facts: work.facts.slice() }
}
