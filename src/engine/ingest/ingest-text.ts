import { rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isNested } from '../../contract/columns.ts'
import type { Preview } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import type { OpenSource } from '../bytes/stream.ts'
import type { ColumnChunk } from '../formats/parquet/column-chunk.ts'
import { chunkOfRuns } from '../formats/parquet/runs.ts'
import { type LeafSource, ParquetFile } from '../formats/parquet/write.ts'
import { TEXT_FORMATS, type TextFormatName } from '../formats/table.ts'
import { JSON_ROOT } from '../formats/text-format.ts'
import type { Meter } from '../jobs/meter.ts'
import { profileOfTally } from '../profile/from-tally.ts'
import type { Pool } from '../threads/pool.ts'
import { type Donor, findDonor, writeManifest } from './donor.ts'
import { Draft } from './draft.ts'
import { type FileColumn, fileColumns, storedValue } from './file-columns.ts'
import { factsOf, unevenColumnsNotices, writeFileFacts } from './file-facts.ts'
import { type FinalColumn, isCurrent, namesOf, noticesOfColumns } from './findings.ts'
import { Hindsight, StartOver } from './hindsight.ts'
import { lateFields } from './late-fields.ts'
import { LISTING_HEADERS } from './ledger.ts'
import type { Group, InputFile, Lot } from './lot.ts'
import { levelsOf } from './naming.ts'
import { Readers } from './readers.ts'
import { fieldOf, leavesOf } from './structs.ts'
import { DATA_FILE, type Profiles, type Table } from './table.ts'
import { updateNotices } from './update-notices.ts'
import { judge, optionNotices, structNotices, type Verdict } from './verdict.ts'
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

/** The row groups that disagree with the final columns, each with those that it disagrees on. */
function findStale(
  groups: Group[],
  { known, layout, columns }: Verdict,
  options: ReadOptions,
): Map<Group, FinalColumn[]> {
  const format = layout.format as TextFormatName
  const leaves = leavesOf(columns)
  const named = namesOf(known, format, options)
  const keys = new Set(named.keys())
  // Also a leaf that is not in the table may lend its levels to one that is.
  const isReshaped = (key: string, levels: string): boolean =>
    keys.has(key)
      ? Boolean(named.get(key)!.path) && levelsOf(named.get(key)!) !== levels
      : Boolean(TEXT_FORMATS[format].isSuperseded?.(key, keys))
  const stale = new Map<Group, FinalColumn[]>()
  for (const group of groups) {
    const { written } = group
    const hasOtherShape = written.entries().some(([key, { levels }]) => isReshaped(key, levels))
    const outdated = leaves.filter((leaf) =>
      written.has(leaf.key) ? !isCurrent(written.get(leaf.key)!, leaf) : hasOtherShape && leaf.whyJson,
    )
    if (hasOtherShape || outdated.length > 0) stale.set(group, outdated)
  }
  return stale
}

function leafSources(
  leaves: FinalColumn[],
  late: Map<string, ColumnChunk>[],
  added: FileColumn[],
  lots: Lot[],
): LeafSource[] {
  let next = 0
  const shares = lots.flatMap(({ files, groups }) => {
    const first = (next += files.length) - files.length
    return groups.map(({ stored }) =>
      files.map(({ kept }, index) => ({
        place: first + index,
        count: files.length > 1 ? kept : stored.rowCount,
      })),
    )
  })
  return [
    ...leaves.map(({ key, path = [] }) => ({
      key,
      chunkFor: path.length > 1 ? (group: number) => late[group].get(key)! : undefined,
    })),
    ...added.map(({ column: { type }, texts }) => ({
      chunkFor: (group: number) =>
        chunkOfRuns(
          type,
          shares[group].map(({ place, count }) => ({ value: storedValue(texts[place], type), count })),
        ),
    })),
  ]
}

function profilesOf({ tallies }: Draft, { columns, totals }: Verdict): Profiles {
  return new Map(
    columns.flatMap(({ key, column: { sourceName, type } }) => {
      const tally = !isNested(type) && tallies.get(key)
      return tally ? [[sourceName, profileOfTally(tally, type, totals.rows.kept)]] : []
    }),
  )
}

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
  const { columns, layout, totals } = verdict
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
  const late = await lateFields(groups, leaves, file)
  await file.finish([...columns, ...added].map(fieldOf), leafSources(leaves, late, added, lots))
  await open.disposeAsync()
  await (stale.size > 0 ? rm(draftPath) : rename(draftPath, path))

  const facts = factsOf(files, lots, columns)
  await writeFileFacts(folder, facts)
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
  const dotIsDecimal = lots.some((lot) => lot.files.some(({ reading }) => reading?.dotIsDecimal))
  const notices = [
    ...(donor ? updateNotices({ donor, files, taken, redone, outdated }) : []),
    ...totals.notices,
    ...unevenColumnsNotices(facts),
    ...optionNotices(options, verdict.names),
    ...structNotices(options, verdict),
    ...noticesOfColumns(columns, dotIsDecimal),
  ]
  const table = {
    layout,
    columns: [...columns, ...added].map(({ column }) => column),
    rows: totals.rows,
    setAside: totals.firstSetAside,
    notices,
    inPlace: null,
  }
  return { table, profiles: job.countValues ? profilesOf(draft, verdict) : new Map() }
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
