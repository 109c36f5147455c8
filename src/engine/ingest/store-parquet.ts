import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { type ColumnOptions, mergeReadOptions, type ReadOptions } from '../../contract/recipe.ts'
import { copyToParquet } from '../export/write-parquet.ts'
import { describeParquet, type Description, hasWrongStatistics } from '../formats/parquet/describe.ts'
import { Database, JOB_MEGABYTES } from '../query/database.ts'
import { readParquet } from '../query/sql.ts'
import { unevenColumnsNotices, writeFileFacts } from './file-facts.ts'
import type { TextIngest, TextTable } from './ingest-text.ts'
import type { ParquetInput } from './ingest-typed.ts'
import { type Merge, planMerge } from './merge-parquet.ts'
import { applyOverrides } from './retype-parquet.ts'
import { DATA_FILE } from './table.ts'
import { noticesOfFiles, rowsOf } from './totals.ts'
import { optionNotices } from './verdict.ts'

function withMerge(described: Description, { notices, added, facts }: Omit<Merge, 'query'>): Description {
  const columns = described.columns.map(
    (column) => added.find((each) => each.column.name === column.name)?.column ?? column,
  )
  return { ...described, columns, notices: [...notices, ...unevenColumnsNotices(facts)] }
}

/** Adds what the sources tell to what was `found` in their Parquet. */
export function describeInputs(
  found: Description,
  inputs: ParquetInput[],
  options: ReadOptions,
  merge?: Omit<Merge, 'query'>,
): Description {
  const first = inputs.find(({ path }) => path)!
  const described = merge ? withMerge(found, merge) : found
  // Parquet that Sluice wrote does not tell how the source was packed.
  const inner = first.fields ? [] : described.layout.compression
  described.layout = { ...first.layout!, compression: [...first.layout!.compression, ...inner] }
  described.notices.push(
    ...noticesOfFiles(inputs, inputs.length > 1),
    ...optionNotices(
      options,
      described.columns.map(({ name }) => name),
    ),
  )
  return described
}

async function store(
  job: TextIngest,
  inputs: ParquetInput[],
  database: Database,
  scratch: string,
): Promise<TextTable['table']> {
  const first = inputs.find(({ path }) => path)!
  const { fileColumn, fileDateColumn } = job.options
  const merge =
    job.isMerge || fileColumn || fileDateColumn ? await planMerge(database, inputs, job.options) : undefined
  const [path, ownCopy] = [merge ? join(scratch, 'merged') : first.path!, join(job.folder, DATA_FILE)]
  if (merge)
    await copyToParquet(database, merge.query, rowsOf(merge.facts.files).kept, 'zstd', path, job.meter)
  const found = await describeParquet(database, path, first.name)
  let described = describeInputs(found, inputs, job.options, merge)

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
export async function storeParquet(
  job: TextIngest,
  inputs: ParquetInput[],
  scratch: string,
): Promise<TextTable['table']> {
  const database = await Database.open(join(scratch, 'spill'), JOB_MEGABYTES)
  return store(job, inputs, database, scratch).finally(() => database.close())
}
