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
import type { TextCheckpoints } from './resume-text.ts'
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
  /** Set only if the read is worth resuming. */
  keepIn?: string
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

export type TextTable = { table: Omit<Table, 'sourceBytes'>; profiles: Profiles; kept?: string[] }

const FIRST_DRAFT = 'draft.parquet'

const draftPathOf = (job: TextIngest, checkpoints?: TextCheckpoints): string =>
  checkpoints ? join(checkpoints.folder, DATA_FILE) : join(job.folder, FIRST_DRAFT)

async function attempt(
  job: TextIngest,
  hindsight: Hindsight,
  donor?: Donor,
  checkpoints?: TextCheckpoints,
): Promise<TextTable> {
  const { folder, files, options } = job
  const [draftPath, path] = [draftPathOf(job, checkpoints), join(folder, DATA_FILE)]
  await using open = new AsyncDisposableStack()
  const create = async (at: string): Promise<ParquetFile> =>
    open.adopt(await ParquetFile.create(at), (file) => file.close())
  const readers = new Readers(job, hindsight)
  const draftFile = await create(draftPath)
  const draft = new Draft(job, hindsight, readers, draftFile, checkpoints)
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
  if (checkpoints) await checkpoints.handOver(stale.size === 0)
  else await (stale.size > 0 ? rm(draftPath) : rename(draftPath, path))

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
  await using checkpoints = job.keepIn
    ? new (await import('./resume-text.ts')).TextCheckpoints(job.keepIn, job)
    : undefined
  const finished = await findDonor(job.donors ?? [], job.files, job.options)
  const interrupted = await checkpoints?.findDonor()
  let donor = interrupted && interrupted.saved > (finished?.saved ?? 0) ? interrupted : finished
  if (donor?.reusable.size) {
    hindsight.options = donor.options
    for (const name of donor.presets) hindsight.presets.add(name)
  }
  for (;;) {
    try {
      return { ...(await attempt(job, hindsight, donor, checkpoints)), kept: checkpoints?.folders() }
    } catch (error) {
      // The user may remove the earlier table meanwhile, and the files are still there to be read.
      if (donor && (error as NodeJS.ErrnoException).path?.startsWith(donor.folder)) donor = undefined
      else if (!(error instanceof StartOver)) throw error
      // Its lots were read without what has just been found out.
      else if (donor?.isInterrupted) donor = finished
    }
    await checkpoints?.startOver()
    const listings = [...LISTING_HEADERS.keys()].map((file) => join((checkpoints ?? job).folder, file))
    for (const path of [draftPathOf(job, checkpoints), ...listings]) await rm(path, { force: true })
    job.meter.restart()
  }
}
