import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ParquetFile } from '../../formats/parquet/write.ts'
import type { TextFormatName } from '../../formats/table.ts'
import type { Opening } from '../../formats/text-format.ts'
import { completeFile, findStale, type Shape } from '../../ingest/complete.ts'
import { Draft } from '../../ingest/draft.ts'
import type { FileColumn } from '../../ingest/file-columns.ts'
import { StartOver } from '../../ingest/hindsight.ts'
import type { TextIngest } from '../../ingest/ingest-text.ts'
import { LISTING_HEADERS } from '../../ingest/ledger.ts'
import type { Lot } from '../../ingest/lot.ts'
import { Readers } from '../../ingest/readers.ts'
import { DATA_FILE } from '../../ingest/table.ts'
import { widen } from '../../ingest/widen.ts'
import type { ValueCounts } from '../../profile/tally.ts'
import { hindsightOf, type Lessons } from './lessons.ts'
import { outlineBytes } from './outline.ts'
import type { Attempt } from './protocol.ts'
import type { Share } from './shares.ts'
import { type Common, jobOf, withinReach } from './sources.ts'
import { keepFiles } from './whole-task.ts'
import { packed, unpacked } from './wire.ts'

const LOTS_FILE = 'lots'
/** Every task's counts come to the desktop, so a column with more values than this is left to a query. */
const MAX_COUNTED_VALUES = 10_000

export interface TextCommon extends Common {
  first?: { place: number; opening?: Opening; format: TextFormatName }
}

/** What the first reading of a share gave. Its rows stay in the storage. */
export interface Drafted {
  /** Each has only one row group for each way in which any was written. */
  lots: Lot[]
  counts: Map<string, ValueCounts | null>
  presets: Set<string>
  varied: Set<string>
  /** By name: the draft, its whole lots, and its listings. */
  kept: Map<string, string>
}

function readersFor(
  job: TextIngest,
  { first }: TextCommon,
  { start }: Share,
  hindsight: ReturnType<typeof hindsightOf>,
  { codePage }: Lessons,
): Readers {
  const readers = new Readers(job, hindsight)
  readers.first = first && { ...first, place: first.place - start }
  readers.noteEncoding(codePage)
  return readers
}

function abridged(lot: Lot): Lot {
  const ways = new Map(lot.groups.map((group) => [JSON.stringify([...group.written]), group]))
  // The last one tells the lot's options.
  return { ...lot, groups: [...new Set([...ways.values(), ...lot.groups.slice(-1)]).values()] }
}

function countsOf({ lots, tallies }: Draft): Drafted['counts'] {
  const keys = new Set(lots.flatMap(({ known }) => [...known.evidence.keys()]))
  return new Map(
    keys.values().map((key) => {
      const tally = tallies.get(key)
      const isSent = tally && tally.size <= MAX_COUNTED_VALUES
      return [key, isSent ? { keys: [...tally.keys()], weights: [...tally.values()] } : null]
    }),
  )
}

/** Reads a share into row groups, in the types that its own values allow. */
async function draft(
  common: TextCommon,
  { share, lessons }: { share: Share; lessons: Lessons },
  attempt: Attempt,
): Promise<Drafted> {
  const files = await withinReach(share.files, attempt)
  const hindsight = hindsightOf(lessons)
  for (;;) {
    await using job = await jobOf(common, files, attempt)
    const readers = readersFor(job, common, share, hindsight, lessons)
    const file = await ParquetFile.create(join(job.folder, DATA_FILE))
    const drafting = new Draft(job, hindsight, readers, file)
    drafting.format = common.first?.format
    try {
      await drafting.write().finally(() => file.close())
    } catch (error) {
      if (error instanceof StartOver) continue
      throw error
    }
    await writeFile(join(job.folder, LOTS_FILE), packed(drafting.lots))
    return {
      lots: drafting.lots.map(abridged),
      counts: common.countValues ? countsOf(drafting) : new Map(),
      presets: hindsight.presets,
      varied: readers.known.varied,
      kept: await keepFiles(job.folder, [DATA_FILE, LOTS_FILE, ...LISTING_HEADERS.keys()], attempt),
    }
  }
}

/** Makes a part of a draft. Only the row groups that disagree with the table's types are read again. */
async function finish(
  { shape, lessons, ...common }: TextCommon & { shape: Shape; lessons: Lessons },
  input: Pick<Drafted, 'kept' | 'varied'> & {
    share: Share
    added: FileColumn[]
    part: string
    isFirst: boolean
  },
  attempt: Attempt,
): Promise<Uint8Array | undefined> {
  const { share, kept, varied, added, part, isFirst } = input
  const lots = unpacked<Lot[]>(await readFile(await attempt.fetch(kept.get(LOTS_FILE)!)))
  const hindsight = hindsightOf(lessons)
  const groups = lots.flatMap((lot) => lot.groups)
  const stale = new Set(findStale(groups, shape, hindsight.options).keys())
  const files = stale.size > 0 ? await withinReach(share.files, attempt) : []
  await using job = await jobOf(common, files, attempt)
  const readers = readersFor(job, common, share, hindsight, lessons)
  Object.assign(readers.known, shape.known, { varied })

  const path = join(job.folder, DATA_FILE)
  await using open = new AsyncDisposableStack()
  const drafted = open.adopt(
    await ParquetFile.openToRead(await attempt.fetch(kept.get(DATA_FILE)!)),
    (file) => file.close(),
  )
  const file = open.adopt(await ParquetFile.create(path), (own) => own.close())
  await widen(job, readers, lots, stale, drafted, file)
  await completeFile(file, lots, shape.columns, added)
  await open.disposeAsync()
  const outline = isFirst ? outlineBytes(path) : undefined
  await attempt.storage.move(path, part)
  return outline
}

export const textTasks = { draft, finish }
