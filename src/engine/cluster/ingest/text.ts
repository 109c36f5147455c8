import { mkdtemp, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { findStale } from '../../ingest/complete.ts'
import { fileColumns } from '../../ingest/file-columns.ts'
import { Hindsight, StartOver } from '../../ingest/hindsight.ts'
import { Ledger, LISTING_HEADERS } from '../../ingest/ledger.ts'
import { outcomeOf } from '../../ingest/outcome.ts'
import { rowsOf } from '../../ingest/totals.ts'
import { judge, type Verdict } from '../../ingest/verdict.ts'
import { Tallies } from '../../profile/tally.ts'
import type { FirstFile } from './check-task.ts'
import type { Spread, SpreadTable } from './ingest.ts'
import { type Lessons, Review } from './lessons.ts'
import { loadOf, partName, type Share, worthWriting } from './shares.ts'
import type { Drafted, TextCommon } from './text-tasks.ts'

interface Piece {
  share: Share
  /** What it was read with, or is to be. */
  lessons: Lessons
  drafted?: Drafted
}

const lotsOf = (pieces: Piece[]): Drafted['lots'] => pieces.flatMap(({ drafted }) => drafted!.lots)

/** Takes the drafts from the pieces that have to be read again. Gives what all of them show. */
function review(pieces: Piece[], hindsight: Hindsight): Lessons {
  const seen = new Review(hindsight)
  for (const piece of pieces) {
    if (!piece.drafted || seen.disagrees(piece.drafted, piece.lessons))
      Object.assign(piece, { lessons: seen.lessons(), drafted: undefined })
    for (const { files, known } of piece.drafted?.lots ?? [])
      for (const { name, reading } of files) if (reading) seen.learn(name, reading, known.evidence.keys())
  }
  return seen.lessons()
}

/** Has the shares read until all agree with those before them, and with the verdict on the whole. */
async function draftAll(
  { run, files, shares }: Spread,
  common: TextCommon,
  first?: FirstFile,
): Promise<{ pieces: Piece[]; verdict: Verdict; lessons: Lessons }> {
  const hindsight = new Hindsight(common.options)
  function fresh(): Piece[] {
    const seen = new Review(hindsight)
    if (first) seen.learn(files[first.place].name, first.reading, first.opening?.keys)
    const lessons = seen.lessons()
    return shares.map((share) => ({ share, lessons }))
  }
  for (let pieces = fresh(); ;) {
    const unread = pieces.filter(({ drafted }) => !drafted)
    if (unread.length > 0) {
      const tasks = unread.map(({ share, lessons }) => ({ ...loadOf(share), input: { share, lessons } }))
      const drafts = await run.tasks(
        'draft',
        common,
        tasks,
        unread.length < pieces.length ? 'Reading again' : 'Reading',
      )
      for (const [index, piece] of unread.entries()) piece.drafted = drafts[index]
    }
    let lessons: Lessons | undefined
    try {
      lessons = review(pieces, hindsight)
      if (pieces.every(({ drafted }) => drafted))
        return { pieces, lessons, verdict: judge({ files }, hindsight, { lots: lotsOf(pieces) }) }
    } catch (error) {
      if (!(error instanceof StartOver)) throw error
      // A better record path spoils only the shares that had another, which the next review finds.
      if (lessons) pieces = fresh()
    }
  }
}

async function gatherListings({ run, job, common }: Spread, pieces: Piece[]): Promise<void> {
  const ledger = new Ledger(job.folder, common.isMerge)
  for (const { lots, kept } of pieces.map(({ drafted }) => drafted!)) {
    const locations = [...LISTING_HEADERS.keys()].flatMap((name) => kept.get(name) ?? [])
    if (locations.length === 0) continue
    const copies = await mkdtemp(join(job.folder, 'listings-'))
    const [path] = await Promise.all(locations.map((location) => run.storage.fetch(location, copies)))
    for (const { account } of lots) await ledger.takeOver(account, dirname(path))
    await rm(copies, { recursive: true })
  }
}

/** The desktop's ingest of text, with the reading and the widening done by tasks. Only the judging is done here. */
export async function spreadText(spread: Spread, first?: FirstFile): Promise<SpreadTable> {
  const { run, job, files } = spread
  const common = {
    ...spread.common,
    first: first && { place: first.place, opening: first.opening, format: first.reading.layout.format },
  }
  const { pieces, verdict, lessons } = await draftAll(spread, common, first)
  const { known, layout, columns } = verdict
  const names = columns.map(({ column }) => column.name)
  const added = fileColumns(files, job.options, names)

  const lots = lotsOf(pieces)
  const groups = lots.flatMap((lot) => lot.groups)
  const stale = findStale(groups, verdict, lessons.hindsight.options)
  const keptIn = (piece: Piece): number => rowsOf(lotsOf([piece]).flatMap((lot) => lot.files)).kept
  const written = worthWriting(pieces, keptIn)
  const parts = written.map((piece, number) => ({ name: partName(number), rows: keptIn(piece) }))
  const tasks = written.map(({ share, drafted }, number) => {
    const { kept, varied } = drafted!
    const own = added.map(({ column, texts }) => ({
      column,
      texts: texts.slice(share.start, share.start + share.files.length),
    }))
    const part = `${run.table}/${parts[number].name}`
    return { ...loadOf(share), input: { share, kept, varied, added: own, part, isFirst: number === 0 } }
  })
  const order = { ...common, lessons, shape: { known, layout, columns } }
  const [outline] = await run.tasks('finish', order, tasks, stale.size > 0 ? 'Widening types' : 'Finishing')

  await gatherListings(spread, pieces)
  const tallies = new Tallies()
  for (const { drafted } of pieces) for (const [key, counts] of drafted!.counts) tallies.add(key, counts)
  for (const { key } of [...stale.values()].flat()) tallies.drop(key)
  return {
    ...(await outcomeOf({ ...job, files }, { lots, tallies }, verdict, added)),
    parts,
    outline: outline!,
  }
}
