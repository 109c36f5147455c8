import { createWriteStream } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { SluiceError } from '../../contract/errors.ts'
import { type ColumnOptions, mergeReadOptions } from '../../contract/recipe.ts'
import { openSource } from '../bytes/open.ts'
import { chunksOf, peek } from '../bytes/reading.ts'
import { copyToParquet } from '../export/write-parquet.ts'
import { describeParquet, type Description, hasWrongStatistics } from '../formats/parquet/describe.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { readParquet } from '../query/sql.ts'
import { writeFileFacts } from './file-facts.ts'
import type { TextIngest, TextTable } from './ingest-text.ts'
import { type Merge, type ParquetInput, planMerge } from './merge-parquet.ts'
import { applyOverrides } from './retype-parquet.ts'
import { DATA_FILE } from './table.ts'
import { isParquet, PARQUET_SIGNATURE_BYTES } from './text-source.ts'
import { rowsOf } from './totals.ts'
import { optionNotices } from './verdict.ts'

type Located = ParquetInput & { compression: string[] }

/** Parquet is read from its end, so one that is packed has to be copied out. */
async function locate(job: TextIngest, place: number, scratch: string): Promise<Located> {
  const file = job.files[place]
  const raw = (place === 0 && job.opened) || (await openSource(file.source, job.pool))
  try {
    const [start, stream] = await peek(raw, PARQUET_SIGNATURE_BYTES)
    const { compression } = stream
    if (start.length === 0) return { ...file, path: null, compression }
    if (!isParquet(start)) {
      throw new SluiceError('usage', `${file.name} is not Parquet, so it cannot be merged with Parquet.`, {
        advice: 'Read each kind of file by itself.',
      })
    }
    if (compression.length === 0) return { ...file, path: file.source.path, compression }
    const path = join(scratch, `unpacked-${place}`)
    await pipeline(chunksOf(stream, 1 << 20), createWriteStream(path))
    return { ...file, path, compression }
  } finally {
    await raw.close()
  }
}

function withMerge(described: Description, { notices, added }: Merge): Description {
  const columns = described.columns.map((column) => added.find(({ name }) => name === column.name) ?? column)
  return { ...described, columns, notices }
}

async function store(job: TextIngest, database: Database, scratch: string): Promise<TextTable['table']> {
  const inputs: Located[] = []
  for (const place of job.files.keys()) inputs.push(await locate(job, place, scratch))
  const [first] = inputs
  const { fileColumn, fileDateColumn } = job.options
  const merge =
    job.isMerge || fileColumn || fileDateColumn ? await planMerge(database, inputs, job.options) : undefined
  const [path, ownCopy] = [merge ? join(scratch, 'merged') : first.path!, join(job.folder, DATA_FILE)]
  if (merge)
    await copyToParquet(database, merge.query, rowsOf(merge.facts.files).kept, 'zstd', path, job.meter)
  const found = await describeParquet(database, path, first.name)
  let described = merge ? withMerge(found, merge) : found
  described.layout.compression.unshift(...first.compression)
  described.notices.push(
    ...optionNotices(
      job.options,
      described.columns.map(({ name }) => name),
    ),
  )

  const options = mergeReadOptions(job.options, {
    columns: Object.fromEntries(merge?.undecided.map((name) => [name, {}]) ?? []),
  })
  const chosen = new Map<string, ColumnOptions>(Object.entries(options.columns!))
  const isRetyped = (name: string): boolean =>
    !chosen.get(name)?.leaveOut &&
    Boolean(merge?.undecided.includes(name) || Object.values(chosen.get(name) ?? {}).some(Boolean))
  const places =
    described.rows.kept === 0
      ? []
      : described.columns.flatMap(({ name }, place) => (isRetyped(name) ? [place] : []))
  const leavesOut = described.columns.some(({ name }) => chosen.get(name)?.leaveOut)
  const mustRewrite = places.length > 0 || leavesOut || (await hasWrongStatistics(database, path))
  const isInPlace = !mustRewrite && path === first.source.path
  if (mustRewrite) {
    const from = readParquet(path, described.columns.length)
    const [description, query] = await applyOverrides(
      { ...job, options },
      database,
      from,
      described,
      places,
      scratch,
      merge?.facts,
    )
    await copyToParquet(database, query, description.rows.kept, 'zstd', ownCopy, job.meter)
    described = description
  } else if (!isInPlace) await rename(path, ownCopy)
  if (merge) await writeFileFacts(job.folder, merge.facts)
  return { ...described, inPlace: isInPlace ? path : null }
}

/** A Parquet source stays where it is, unless it is one of several, is packed, has overrides, or would mislead queries. */
export async function ingestParquet(job: TextIngest): Promise<TextTable> {
  const scratch = join(job.folder, 'scratch')
  await mkdir(scratch)
  const database = await Database.open(join(scratch, 'spill'), JOB_MEGABYTES)
  try {
    return { table: await store(job, database, scratch), profiles: new Map() }
  } finally {
    database.close()
    await rm(scratch, { recursive: true, force: true })
  }
}
