import { rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Preview } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import type { OpenSource } from '../bytes/stream.ts'
import { ParquetFile } from '../formats/parquet/write.ts'
import { JSON_ROOT } from '../formats/text-format.ts'
import type { Meter } from '../jobs/meter.ts'
import type { Pool } from '../threads/pool.ts'
import { completeFile, findStale } from './complete.ts'
import { type Donor, findDonor, writeManifest } from './donor.ts'
import { Draft } from './draft.ts'
import { fileColumns } from './file-columns.ts'
import { Hindsight, StartOver } from './hindsight.ts'
import { LISTING_HEADERS } from './ledger.ts'
import type { InputFile } from './lot.ts'
import { outcomeOf } from './outcome.ts'
import { Readers } from './readers.ts'
import { leavesOf } from './structs.ts'
import { DATA_FILE, type Profiles, type Table } from './table.ts'
import { updateNotices } from './update-notices.ts'
import { judge } from './verdict.ts'
import { widen } from './widen.ts'

export interface TextIngest {
  files: InputFile[]
  /** Whether there are several files, or may come to be. */
  isMerge: boolean
  donors?: string[]
  /** The first file, if it is open already. */
  opened?: OpenSource
  options: ReadOptions
  folder: string
  pool: Pool
  meter: Meter
  countValues: boolean
  onPreview?(preview: Preview): void
  chunkBytes?: number
}

export type TextTable = { table: Omit<Table, 'sourceBytes'>; profiles: Profiles }

const FIRST_DRAFT = 'draft.parquet'

async function attempt(job: TextIngest, hindsight: Hindsight, donor?: Donor): Promise<TextTable> {
  const { folder, files, options } = job
  const [draftPath, path] = [join(folder, FIRST_DRAFT), join(folder, DATA_FILE)]
  await using open = new AsyncDisposableStack()
  const create = async (at: string): Promise<ParquetFile> =>
    open.adopt(await ParquetFile.create(at), (file) => file.close())
  const readers = new Readers(job, hindsight)
  const draftFile = await create(draftPath)
  const draft = new Draft(job, hindsight, readers, draftFile)
  await draft.write(donor)

  const { lots } = draft
  const verdict = judge(job, hindsight, draft)
  const { columns } = verdict
  const [leaves, groups] = [leavesOf(columns), lots.flatMap((lot) => lot.groups)]
  const stale = findStale(groups, verdict, hindsight.options)
  const file = stale.size > 0 ? await create(path) : draftFile
  // What was expected of the types gives way to what was found.
  Object.assign(readers.known, verdict.known, { varied: readers.known.varied })
  if (stale.size > 0) await widen(job, readers, lots, new Set(stale.keys()), draftFile, file)
  for (const { key } of [...stale.values()].flat()) draft.tallies.drop(key)
  const added = fileColumns(
    files,
    options,
    columns.map(({ column }) => column.name),
  )
  await completeFile(file, lots, columns, added)
  await open.disposeAsync()
  await (stale.size > 0 ? rm(draftPath) : rename(draftPath, path))

  const outcome = await outcomeOf(job, draft, verdict, added)
  if (job.donors) {
    const types = new Map(leaves.map(({ key, column }) => [key, column.type]))
    await writeManifest(folder, {
      chosen: options,
      options: hindsight.options,
      presets: hindsight.presets,
      firstPath: hindsight.recordPaths.get(JSON_ROOT),
      lots,
      types,
    })
  }
  const taken = [...draft.taken]
  const redone = taken.filter(({ groups }) => groups.some((group) => stale.has(group)))
  const outdated = [
    ...new Set(redone.flatMap(({ groups }) => groups.flatMap((group) => stale.get(group) ?? []))),
  ]
  if (donor) outcome.table.notices.unshift(...updateNotices({ donor, files, taken, redone, outdated }))
  return outcome
}

/** Reads sources of text into one Parquet file in `folder`, merging their columns by name. */
export async function ingestText(job: TextIngest): Promise<TextTable> {
  const hindsight = new Hindsight(job.options)
  let donor = await findDonor(job.donors ?? [], job.files, job.options)
  if (donor?.reusable.size) {
    hindsight.options = donor.options
    for (const name of donor.presets) hindsight.presets.add(name)
  }
  for (;;) {
    try {
      return await attempt(job, hindsight, donor)
    } catch (error) {
      // The user may remove the earlier table meanwhile, and the files are still there to be read.
      if (donor && (error as NodeJS.ErrnoException).path?.startsWith(donor.folder)) donor = undefined
      else if (!(error instanceof StartOver)) throw error
    }
    for (const file of [FIRST_DRAFT, ...LISTING_HEADERS.keys()])
      await rm(join(job.folder, file), { force: true })
    job.meter.restart()
  }
}
