import { mkdtemp, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { fromFailure, SluiceError, toFailure } from '../../contract/errors.ts'
import type {
  ComparisonRequest,
  FormatComparison,
  FormatFigures,
  FormatResult,
} from '../../contract/format-comparison.ts'
import { choiceLabel, type FormatChoice } from '../../contract/recipe.ts'
import { noSuchColumn, type TypedPick } from '../export/columns.ts'
import { fieldsOfTable } from '../export/fields.ts'
import { planOutput } from '../export/plan.ts'
import { checkSettings } from '../export/settings.ts'
import { tableAt, writeOutput } from '../export/write-output.ts'
import { writeInterim } from '../export/write.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import { Meter } from '../jobs/meter.ts'
import { byteSize, counted } from '../text/words.ts'
import { freeBytes } from '../workspace/disk.ts'
import { Average, isNumber } from './average.ts'
import { readBack } from './read-back.ts'

/** A larger table's first so many rows are written beforehand, to tell how much room all will need. */
const PILOT_ROWS = 5000
const ROOM_MARGIN = 1.5
const MAX_RUNS = 3
const ENOUGH_SECONDS = 1

type Sample = [table: StoredTable, picks: TypedPick[]]

interface Trial {
  sample: Sample
  pilot: Sample
  expected?: { place: number; average: Average }
  folder: string
}

/** A quick step is repeated, since its first run mostly loads and compiles code. */
async function timed<Result>(
  step: () => Promise<Result>,
  reset?: () => Promise<void>,
): Promise<[seconds: number, Result]> {
  const times: number[] = []
  for (;;) {
    await reset?.()
    const startedAt = performance.now()
    const result = await step()
    times.push((performance.now() - startedAt) / 1000)
    if (times.length === MAX_RUNS || times.at(-1)! >= ENOUGH_SECONDS) return [Math.min(...times), result]
  }
}

function requireRoom(folder: string, bytes: number): void {
  const [needed, free] = [bytes * ROOM_MARGIN, freeBytes(folder)]
  if (needed <= free) return
  throw new SluiceError(
    'disk',
    `It needs about ${byteSize(needed)} in the workspace, where ${byteSize(free)} is free.`,
    {
      advice: 'Compare on fewer rows, or free some disk space.',
    },
  )
}

const sizeOf = async (path: string): Promise<number> => (await stat(path)).size
const shareOf = (rows: number, table: StoredTable): number => rows / Math.max(1, table.rows.kept)

async function firstRows(
  whole: Sample,
  rows: number,
  path: string,
  folder: string,
  meter: Meter,
): Promise<Sample> {
  const [table, picks] = whole
  if (rows >= table.rows.kept) return whole
  requireRoom(folder, (await sizeOf(parquetOf(table))) * shareOf(rows, table))
  await writeInterim(table, picks, { rows }, path, folder, meter)
  return tableAt(path, table, picks, rows)
}

async function measure(
  choice: FormatChoice,
  { sample, pilot, expected, folder }: Trial,
  onProgress: (fraction: number) => void,
): Promise<FormatFigures> {
  const [table, picks] = sample
  const output = { ...choice, path: join(folder, 'output') }
  const { refusal } = await planOutput(table, picks, output)
  if (refusal) throw fromFailure(refusal)
  const write = (what: Sample, meter: Meter): Promise<unknown> =>
    writeOutput(...what, output, output.path, folder, meter)
  if (pilot !== sample) {
    await write(pilot, new Meter())
    const likely = (await sizeOf(output.path)) / shareOf(PILOT_ROWS, table)
    // Reading text back stores the table once more.
    requireRoom(folder, likely + (await sizeOf(parquetOf(table))))
  }
  const [writeSeconds] = await timed(
    () => write(sample, new Meter(({ fraction }) => onProgress(fraction / 2))),
    () => rm(output.path, { force: true }),
  )
  onProgress(0.5)
  const reader = readBack(choice.format, output.path, picks, folder)
  const [readSeconds, rows] = await timed(reader.all)
  if (rows !== table.rows.kept)
    throw new SluiceError(
      'changed',
      `It reads back as ${counted(rows, 'row')}, not ${counted(table.rows.kept, 'row')}.`,
    )
  const figures = { bytes: await sizeOf(output.path), writeSeconds, readSeconds }
  if (!expected) return { ...figures, average: null }
  onProgress(0.8)
  const [seconds, average] = await timed(() => reader.average(expected.place))
  if (!average.agreesWith(expected.average, picks[expected.place].type))
    throw new SluiceError(
      'changed',
      `It reads back with an average of ${average.value}, not ${expected.average.value}.`,
    )
  return { ...figures, average: { seconds, value: average.value, reads: reader.reads } }
}

function averaged(picks: TypedPick[], column?: string): TypedPick | undefined {
  if (column === undefined) return picks.find(({ type }) => isNumber(type))
  const pick = picks.find(({ name }) => name === column)
  if (!pick) throw noSuchColumn(column)
  if (!isNumber(pick.type))
    throw new SluiceError('usage', `${column} holds no numbers, so it has no average.`)
  return pick
}

/** Writes a table in each format and reads it back, one at a time, in `scratch`, which the caller clears. */
export async function compareFormats(
  table: StoredTable,
  { choices, rows = Infinity, column }: ComparisonRequest,
  scratch: string,
  meter: Meter,
): Promise<FormatComparison> {
  if (choices.length === 0) throw new SluiceError('usage', 'No format is chosen.')
  if (!(Math.min(rows, table.rows.kept) >= 1))
    throw new SluiceError('usage', 'There are no rows to compare on.')
  choices.forEach(checkSettings)
  const picks = fieldsOfTable(table).map((field, place) => ({ ...field, place }))
  const pick = averaged(picks, column)
  const sample = await firstRows([table, picks], rows, join(scratch, 'sample'), scratch, meter)
  const pilot = await firstRows(sample, PILOT_ROWS, join(scratch, 'pilot'), scratch, new Meter())
  const expected = pick && {
    place: pick.place,
    average: await Average.inParquet(parquetOf(sample[0]), pick.place, scratch),
  }

  const results: FormatResult[] = []
  for (const [index, choice] of choices.entries()) {
    const stage = `${choiceLabel(choice)} (${index + 1} of ${choices.length})`
    const onProgress = (fraction: number): void => meter.advance(stage, fraction, 0, 0)
    onProgress(0)
    const folder = await mkdtemp(join(scratch, 'format-'))
    const outcome = await measure(choice, { sample, pilot, expected, folder }, onProgress).catch((error) => ({
      failure: toFailure(error),
    }))
    results.push({ ...choice, ...outcome })
    await rm(folder, { recursive: true, force: true })
  }
  const average = expected ? { column: pick.name, value: expected.average.value } : null
  return { rows: sample[0].rows.kept, columns: picks.length, average, results }
}
