import { statSync } from 'node:fs'
import type { Preview } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { openFile } from '../bytes/file.ts'
import { openSource } from '../bytes/open.ts'
import { closingOnFailure, peek, take } from '../bytes/reading.ts'
import type { ClusterAccess } from '../cluster/ingest/access.ts'
import { SIGNATURE_BYTES, typedFormatOf } from '../formats/recognise.ts'
import { effectiveOptions } from '../columns/effective.ts'
import type { Meter } from '../jobs/meter.ts'
import { SMALL_BYTES, takeEarlyPool } from '../threads/early-pool.ts'
import { inlinePool, type Pool, threadPool } from '../threads/pool.ts'
import { freeBytes } from '../workspace/disk.ts'
import { type Fingerprint, joinFingerprints, outwaitClock } from '../workspace/fingerprint.ts'
import type { TextIngest } from './ingest-text.ts'
import { findFileDates, inputFiles, refuseIfChanged } from './input-files.ts'
import { FILE_COST_BYTES } from './steps.ts'
import type { Input, Profiles, Table } from './table.ts'

export interface Ingest {
  sources: Input[]
  /**
   * The folders of earlier tables of the same files, whose rows are taken over for files that have not changed.
   * With it, even if it is empty, this table can serve so in its turn.
   */
  donors?: string[]
  /** A workspace's folder. A long read of many files keeps those that it has finished there, and goes on from them. */
  keepIn?: string
  options: ReadOptions
  /** An empty folder for the table's files. */
  folder: string
  meter: Meter
  /** Whether to keep the value counts that profiles are made from. */
  countValues: boolean
  /** With it, the sources are read there. `signal` then stops the cluster's job. */
  cluster?: ClusterAccess
  signal?: AbortSignal
  onPreview?(preview: Preview): void
  /** Both are chosen to suit the sources if left out. */
  pool?: Pool
  chunkBytes?: number
}

export interface Ingested {
  table: Table
  profiles: Profiles
  /** Of all the sources, as they were read. */
  fingerprint: Fingerprint
  /** The folders that it kept for another try. The caller discards them once the table is safe. */
  kept?: string[]
}

/** What a small packed file might hold. */
const LIKELY_PACKING = 8

async function isTypedAsItLies(path: string): Promise<boolean> {
  const file = await openFile(path)
  return Boolean(typedFormatOf(await take(file, SIGNATURE_BYTES).finally(() => file.close())))
}

/** A table that is made on another drive must not fail for lack of room in the workspace. */
function canKeep({ keepIn, folder }: Pick<Ingest, 'keepIn' | 'folder'>, sourceBytes: number): boolean {
  if (!keepIn) return false
  return statSync(keepIn).dev === statSync(folder).dev || freeBytes(keepIn) > sourceBytes * LIKELY_PACKING
}

/** Reads sources into one table. */
export async function ingest({ sources, ...job }: Ingest): Promise<Ingested> {
  // Refuses a bad date format or zone before any file is opened.
  effectiveOptions(job.options)
  if (job.cluster)
    return (await import('../cluster/ingest/ingest.ts')).ingestOnCluster({ sources, ...job }, job.cluster)
  const files = await inputFiles(sources)
  if (job.options.fileDateColumn && sources.every(({ date }) => date === undefined))
    await findFileDates(files)
  await outwaitClock(files)
  const fingerprint = joinFingerprints(files)
  const work = fingerprint.size + (files.length - 1) * FILE_COST_BYTES
  const first = files.find(({ size }) => size > 0) ?? files[0]
  // Between these sizes only a packed source needs threads, and starts them by using them.
  const needsThreads = work >= SMALL_BYTES && !(await isTypedAsItLies(first.source.path))
  const pool =
    job.pool ??
    (work * LIKELY_PACKING < SMALL_BYTES
      ? inlinePool
      : (takeEarlyPool('worker') ?? threadPool(undefined, needsThreads)))
  try {
    const raw = await openSource(first.source, pool)
    const [start, opened] = await closingOnFailure(raw, () => peek(raw, SIGNATURE_BYTES))
    if (first !== files[0]) await opened.close()
    const isSmall = opened.compression.length === 0 && work < SMALL_BYTES
    const reading: TextIngest = {
      ...job,
      keepIn:
        files.length > 1 && work >= SMALL_BYTES && canKeep(job, fingerprint.size) ? job.keepIn : undefined,
      files,
      isMerge: files.length > 1 || job.donors !== undefined,
      opened: first === files[0] ? opened : undefined,
      pool: isSmall ? (job.pool ?? inlinePool) : pool,
    }
    const { table, ...rest } = await (typedFormatOf(start)
      ? (await import('./ingest-typed.ts')).ingestTyped(reading)
      : (await import('./ingest-text.ts')).ingestText(reading))
    // One member is not the whole archive.
    const memberBytes = files.length === 1 && first.source.member ? opened.size : null
    return { table: { ...table, sourceBytes: memberBytes ?? fingerprint.size }, ...rest, fingerprint }
  } finally {
    if (!job.pool) await pool.close()
    // Also after a failure, since a change would be its real cause.
    await refuseIfChanged(files)
  }
}
