import type { Preview } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { openSource } from '../bytes/open.ts'
import { closingOnFailure, peek, take } from '../bytes/reading.ts'

import type { Meter } from '../jobs/meter.ts'
import { inlinePool, type Pool, threadPool } from '../threads/pool.ts'
import { type Fingerprint, fingerprintOf, joinFingerprints } from '../workspace/fingerprint.ts'
import { ingestText } from './ingest-text.ts'
import type { Input, Profiles, Table } from './table.ts'
import { isParquet } from './text-source.ts'

export interface Ingest {
  sources: Input[]
  /**
   * The folders of earlier tables of the same files, whose rows are taken over for files that have not changed.
   * With it, even if it is empty, this table can serve so in its turn.
   */
  donors?: string[]
  options: ReadOptions
  /** An empty folder for the table's files. */
  folder: string
  meter: Meter
  /** Whether to keep the value counts that profiles are made from. */
  countValues: boolean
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
}

/** Less text than this is read before threads could start and warm up. */
const SMALL_BYTES = 8 << 20
/** What a small packed file might hold. */
const LIKELY_PACKING = 8
const SIGNATURE_BYTES = 12

export async function isParquetSource(source: Source): Promise<boolean> {
  const stream = await openSource(source, inlinePool)
  return isParquet(await take(stream, SIGNATURE_BYTES).finally(() => stream.close()))
}

/** Reads sources into one table. */
export async function ingest(job: Ingest): Promise<Ingested> {
  const fingerprints = (): Promise<Fingerprint[]> =>
    Promise.all(job.sources.map(({ path }) => fingerprintOf(path)))
  const before = await fingerprints()
  const sizes = before.map(({ size }) => size)
  const fingerprint = joinFingerprints(before)
  const sourceBytes = fingerprint.size
  // Between these sizes only a packed source needs threads, and starts them by using them.
  const pool =
    job.pool ??
    (sourceBytes * LIKELY_PACKING < SMALL_BYTES
      ? inlinePool
      : threadPool(undefined, sourceBytes >= SMALL_BYTES))
  const refuseIfChanged = async (): Promise<void> => {
    const changed = (await fingerprints()).findIndex(({ stamp }, index) => stamp !== before[index].stamp)
    if (changed < 0) return
    throw new SluiceError('changed', `${job.sources[changed].path} changed while it was read.`, {
      advice: 'Wait until it is fully written, then open it again.',
    })
  }
  try {
    const raw = await openSource(job.sources[0], pool)
    const [start, opened] = await closingOnFailure(raw, () => peek(raw, SIGNATURE_BYTES))
    const isSmall = opened.compression.length === 0 && sourceBytes < SMALL_BYTES
    const reading = { ...job, pool: isSmall ? (job.pool ?? inlinePool) : pool, sizes }
    const { table, profiles } = await (isParquet(start)
      ? (await import('./ingest-parquet.ts')).ingestParquet(reading, opened)
      : ingestText({ ...reading, opened }))
    // One member is not the whole archive.
    const memberBytes = job.sources.length === 1 && job.sources[0].member ? opened.size : null
    return { table: { ...table, sourceBytes: memberBytes ?? sourceBytes }, profiles, fingerprint }
  } finally {
    if (!job.pool) await pool.close()
    // Also after a failure, since a change would be its real cause.
    await refuseIfChanged()
  }
}
