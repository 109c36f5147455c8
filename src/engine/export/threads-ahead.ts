import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { isTextFormat, type OutputSettings } from '../../contract/recipe.ts'
import { SIGNATURE_BYTES, typedFormatOf } from '../formats/recognise.ts'
import { SMALL_BYTES, SMALL_TYPED_BYTES, startThreads, type WorkerName } from '../threads/early-pool.ts'
import { hasPlainLines } from './routes.ts'

function startOf(path: string): Buffer {
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(SIGNATURE_BYTES)]
  try {
    return start.subarray(0, readSync(file, start))
  } finally {
    closeSync(file)
  }
}

function firstWorker(path: string, output: OutputSettings): WorkerName | undefined {
  const stats = statSync(path)
  if (!stats.isFile() || stats.size < SMALL_TYPED_BYTES) return undefined
  const format = typedFormatOf(startOf(path))
  if (!format) return stats.size < SMALL_BYTES ? undefined : 'worker'
  if (format !== 'parquet') return 'typed-worker'
  if (hasPlainLines(output)) return 'lines-worker'
  return output.format === 'parquet' || isTextFormat(output.format) ? undefined : 'typed-worker'
}

/** Starts the threads that converting this file will first need. They take as long to start as the rest takes to load. */
export function threadsAhead(path: string, output: OutputSettings): AsyncDisposable | undefined {
  try {
    const worker = firstWorker(path, output)
    return worker && startThreads(worker)
  } catch {
    // The conversion has the words for a file that cannot be read.
    return undefined
  }
}
