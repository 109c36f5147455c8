import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Preview } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { openSource } from '../bytes/open.ts'
import { chunksOf, closingOnFailure, peek, take } from '../bytes/reading.ts'
import type { OpenSource } from '../bytes/stream.ts'
import type { Meter } from '../jobs/meter.ts'
import { inlinePool, type Pool, threadPool } from '../threads/pool.ts'
import { type Fingerprint, fingerprintOf } from '../workspace/fingerprint.ts'
import { ingestText, type TextTable } from './ingest-text.ts'
import { DATA_FILE, type Profiles, sourceName, type Table } from './table.ts'
import { isParquet } from './text-source.ts'

export interface Ingest {
  sources: Source[]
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
  /** Of the first source, as it was read. */
  fingerprint: Fingerprint
}

/** Less than this is read before threads could start and warm up. */
const SMALL_BYTES = 1 << 20

const SIGNATURE_BYTES = 12

export async function isParquetSource(source: Source): Promise<boolean> {
  const stream = await openSource(source, inlinePool)
  return isParquet(await take(stream, SIGNATURE_BYTES).finally(() => stream.close()))
}

async function ingestParquet({ sources, folder, options }: Ingest, stream: OpenSource): Promise<TextTable> {
  const ownCopy = join(folder, DATA_FILE)
  const isPacked = stream.compression.length > 0
  try {
    if (Object.keys(options.columns ?? {}).length > 0) {
      throw new SluiceError('usage', `${sourceName(sources[0])} is Parquet, which declares its own types.`, {
        advice: 'Convert it to CSV to read it with other types.',
      })
    }
    // Parquet is read from its end, so one inside an archive has to be copied out.
    if (isPacked) await pipeline(chunksOf(stream, 1 << 20), createWriteStream(ownCopy))
  } finally {
    await stream.close()
  }
  const { describeParquet } = await import('../formats/parquet/describe.ts')
  const { path, ...described } = await describeParquet(
    isPacked ? ownCopy : sources[0].path,
    sourceName(sources[0]),
    ownCopy,
  )
  const layout = {
    ...described.layout,
    compression: [...stream.compression, ...described.layout.compression],
  }
  return { table: { ...described, layout, inPlace: path === ownCopy ? null : path }, profiles: new Map() }
}

/** Reads sources into one table. */
export async function ingest(job: Ingest): Promise<Ingested> {
  const fingerprints = (): Promise<Fingerprint[]> =>
    Promise.all(job.sources.map(({ path }) => fingerprintOf(path)))
  const before = await fingerprints()
  const sizes = before.map(({ size }) => size)
  const sourceBytes = sizes.reduce((sum, size) => sum + size, 0)
  const pool = job.pool ?? (sourceBytes < SMALL_BYTES ? inlinePool : threadPool())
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
    const { table, profiles } = await (isParquet(start)
      ? ingestParquet(job, opened)
      : ingestText({ ...job, pool, sizes, opened }))
    return { table: { ...table, sourceBytes }, profiles, fingerprint: before[0] }
  } finally {
    if (!job.pool) await pool.close()
    // Also after a failure, since a change would be its real cause.
    await refuseIfChanged()
  }
}
