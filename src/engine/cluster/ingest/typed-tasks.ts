import { join } from 'node:path'
import { copyToParquet } from '../../export/write-parquet.ts'
import { describeParquet, type Description } from '../../formats/parquet/describe.ts'
import { type ParquetInput, toParquetInputs } from '../../ingest/ingest-typed.ts'
import { type Merge, planMerge } from '../../ingest/merge-parquet.ts'
import { DATA_FILE } from '../../ingest/table.ts'
import { rowsOf } from '../../ingest/totals.ts'
import { withDatabase } from '../../query/database.ts'
import { outlineBytes } from './outline.ts'
import type { Attempt } from './protocol.ts'
import type { SharedFile } from './shares.ts'
import { type Common, jobOf, withinReach } from './sources.ts'

/** Its `path` is a location. */
type Transcoded = ParquetInput & Pick<SharedFile, 'object'>

/** Makes Parquet of the files that are not that already. */
async function transcode(common: Common, files: SharedFile[], attempt: Attempt): Promise<Transcoded[]> {
  await using job = await jobOf(common, await withinReach(files, attempt), attempt)
  const inputs: Transcoded[] = await toParquetInputs(job, job.folder)
  for (const input of inputs) {
    if (input.path === input.source.path) input.path = input.object?.url ?? input.path
    else Object.assign(input, { path: input.path && (await attempt.keep(input.path)), object: undefined })
  }
  return inputs
}

/** Works out the table's columns. It takes only one file of each schema. */
async function plan(
  { options }: Common,
  inputs: Transcoded[],
  attempt: Attempt,
): Promise<Omit<Merge, 'query'>> {
  const paths = new Map<string, string>()
  for (const input of inputs.filter(({ path }) => path)) {
    const key = input.contents?.schema ?? input.path!
    if (!paths.has(key)) paths.set(key, await attempt.fetch(input.path!, input.object))
    input.path = paths.get(key)
  }
  const merge = await withDatabase(await attempt.newFolder(), (database) =>
    planMerge(database, inputs, options),
  )
  return { ...merge, query: undefined } as Omit<Merge, 'query'>
}

/** Makes a part, with the table's columns, of some files. */
async function cast(
  { options, columns }: Common & Pick<Merge, 'columns'>,
  { inputs, added, part }: Pick<Merge, 'added'> & { inputs: Transcoded[]; part: string },
  attempt: Attempt,
): Promise<{ found: Description; outline: Uint8Array }> {
  for (const input of inputs) input.path &&= await attempt.fetch(input.path, input.object)
  const folder = await attempt.newFolder()
  const path = join(folder, DATA_FILE)
  const found = await withDatabase(folder, async (database) => {
    const { query, facts } = await planMerge(database, inputs, options, { columns, added })
    await copyToParquet(database, query, rowsOf(facts.files).kept, 'zstd', path, attempt.meter)
    return describeParquet(database, path, inputs[0].name)
  })
  const outline = outlineBytes(path)
  await attempt.storage.move(path, part)
  return { found, outline }
}

export const typedTasks = { transcode, plan, cast }
