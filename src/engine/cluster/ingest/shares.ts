import type { InputFile } from '../../ingest/lot.ts'
import { FILE_COST_BYTES } from '../../ingest/steps.ts'
import type { ObjectVersion } from '../../s3/copies.ts'
import type { Load } from './progress.ts'

/** Starting a task takes as long as reading this much, so smaller files share one. */
const TASK_BYTES = 16 << 20
const TASKS_PER_CORE = 2

/** A source as this computer found it: an object in S3, or a file that executors have under the same path. */
export interface SharedFile extends InputFile {
  object?: ObjectVersion
  modifiedAt?: number
}

/** The files of one task, which follow each other from the place `start`. They make one part. */
export interface Share {
  start: number
  files: SharedFile[]
}

export const loadOf = ({ files }: Pick<Share, 'files'>): Load => ({
  files: files.length,
  bytes: files.reduce((sum, { size }) => sum + size + FILE_COST_BYTES, 0),
})

export function sharesOf(files: SharedFile[], cores: number): Share[] {
  const room = Math.min(TASK_BYTES, loadOf({ files }).bytes / cores / TASKS_PER_CORE)
  const shares: Share[] = []
  let taken = Infinity
  for (const [start, file] of files.entries()) {
    const { bytes } = loadOf({ files: [file] })
    if (taken + bytes > room) {
      shares.push({ start, files: [] })
      taken = 0
    }
    shares.at(-1)!.files.push(file)
    taken += bytes
  }
  return shares
}

/** Their names are in the order of their rows. */
export const partName = (number: number, ending = '.parquet'): string =>
  `part-${String(number).padStart(6, '0')}${ending}`

/** Spark needs one part to find the columns, but no more that are empty. */
export function worthWriting<Item>(items: Item[], rowsOf: (item: Item) => number): Item[] {
  const filled = items.filter((item) => rowsOf(item) > 0)
  return filled.length > 0 ? filled : items.slice(0, 1)
}
