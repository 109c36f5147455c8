import { constants, existsSync } from 'node:fs'
import { copyFile, mkdir, rename, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Caveat } from '../../contract/data-type.ts'
import { fromFailure, SluiceError } from '../../contract/errors.ts'
import type { Conversion } from '../../contract/jobs.ts'
import { isPartitioned, type Output, type Recipe } from '../../contract/recipe.ts'
import type { OnCluster } from '../cluster/ingest/convert.ts'
import { ingest, type Ingested } from '../ingest/ingest.ts'
import { parquetOf, REJECTS_FILE, REPLACED_FILE, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { folderBytes } from '../workspace/disk.ts'
import { whileUnchanged } from '../workspace/in-place.ts'
import { chosenColumns, type ColumnPick } from './columns.ts'
import { checkDestination, pathBeside, publish, STAGED_OUTPUT } from './destination.ts'
import { copyListing } from './listing.ts'
import type { Receipt } from './receipts.ts'
import { isWholeTable, keepsStoredPages } from './routes.ts'
import { checkSettings } from './settings.ts'
import { hasSteps, setAsideElsewhere, type StepsInput } from './steps-input.ts'
import { threadsAhead } from './threads-ahead.ts'
import type { Written } from './write-output.ts'

/** What lets a conversion go on from where an interrupted one stopped. */
export interface Resuming {
  /** As `Ingest.keepIn`. */
  keepIn?: string
  /** For an input of a batch. */
  receipt?: Receipt
}

async function readSources(
  { sources, read }: Recipe,
  staging: string,
  meter: Meter,
  keepIn?: string,
): Promise<StepsInput & Pick<Ingested, 'kept'>> {
  const folder = join(staging, 'table')
  await mkdir(folder)
  const { table, fingerprint, kept } = await ingest({
    sources,
    options: read,
    folder,
    meter,
    countValues: false,
    keepIn,
  })
  return { ...table, folder, stamp: fingerprint.stamp, kept }
}

/** Nothing is decoded. Gives the number of rows. */
async function takeStoredPages(
  table: StoredTable,
  picks: ColumnPick[],
  path: string,
  meter: Meter,
  mayMove: boolean,
): Promise<number> {
  const stored = parquetOf(table)
  if (isWholeTable(table, picks)) {
    await (mayMove ? rename(stored, path) : copyFile(stored, path, constants.COPYFILE_FICLONE))
    return table.rows.kept
  }
  const { projectParquet } = await import('../formats/parquet/project.ts')
  let written = 0
  const onGroup = (bytes: number, rows: number): void =>
    meter.advance('Writing', (written += rows) / table.rows.kept, bytes, rows)
  await projectParquet(stored, path, picks, onGroup)
  return written
}

async function encode(
  table: StoredTable,
  chosen: ColumnPick[],
  output: Output,
  staging: string,
  meter: Meter,
  onCaveats?: (caveats: Caveat[]) => void,
): Promise<Written & { caveats: Caveat[] }> {
  const [{ planOutput }, { writeOutput }] = await Promise.all([
    import('./plan.ts'),
    import('./write-output.ts'),
  ])
  const { picks, caveats, refusal } = await planOutput(table, chosen, output)
  if (refusal) throw fromFailure(refusal)
  onCaveats?.(caveats)
  return {
    caveats,
    ...(await writeOutput(table, picks, output, join(staging, STAGED_OUTPUT), staging, meter)),
  }
}

/** Writes to `STAGED_OUTPUT`. `isOwn` says that the table was made for this alone, so its file may be moved. */
async function stage(
  table: StoredTable,
  recipe: Pick<Recipe, 'columns' | 'output'>,
  { isOwn, isRewritten }: { isOwn: boolean; isRewritten: boolean },
  staging: string,
  meter: Meter,
  onCaveats?: (caveats: Caveat[]) => void,
): Promise<Written & { caveats: Caveat[] }> {
  const { output } = recipe
  const picks = chosenColumns(table, recipe)
  const mayHaveStructs = table.columns.some(({ type }) => type.kind === 'nested' && !type.listDepth)
  const written =
    keepsStoredPages(table, picks, output, isRewritten) && !(output.flat && mayHaveStructs)
      ? { rows: await takeStoredPages(table, picks, join(staging, STAGED_OUTPUT), meter, isOwn), caveats: [] }
      : await encode(table, picks, output, staging, meter, onCaveats)
  if (written.rows === table.rows.kept) return written
  throw new SluiceError('changed', `${written.rows} rows were written, where ${table.rows.kept} were read.`, {
    advice: 'Open the source again.',
  })
}

/** Gives the path that a listing will have, if the table has one. */
async function stageListing(
  { folder }: StoredTable,
  file: string,
  output: Output,
  staging: string,
): Promise<string | null> {
  if (!existsSync(join(folder, file))) return null
  await copyListing(join(folder, file), join(staging, file))
  return pathBeside(output, file)
}

/**
 * Runs a recipe. Everything is written in `staging`, an empty folder that the caller clears, and then published by
 * rename. With `stored`, the sources are not read again. `onCaveats` hears of any before the writing starts.
 */
export async function convert(
  recipe: Recipe,
  staging: string,
  meter: Meter,
  stored?: StepsInput,
  onCaveats?: (caveats: Caveat[]) => void,
  { keepIn, receipt, onCluster }: Resuming & { onCluster?: OnCluster } = {},
): Promise<Conversion> {
  const startedAt = performance.now()
  const { output, steps = [] } = recipe
  checkSettings(output)
  await checkDestination(recipe)
  await using cleanUp = new AsyncDisposableStack()
  if (!stored) cleanUp.use(threadsAhead(recipe.sources[0].path, output))
  const read = stored ? undefined : await readSources(recipe, staging, meter, keepIn)
  const table = stored ?? read!
  const { shaped, written } = await whileUnchanged(
    [table, ...Object.values(table.others ?? {})],
    async () => {
      if (onCluster) {
        const { stageOnCluster } = await import('../cluster/ingest/convert.ts')
        return stageOnCluster(table, recipe, staging, meter, onCluster, onCaveats)
      }
      const shaped = hasSteps(steps)
        ? await (await import('./apply-steps.ts')).applySteps(table, recipe, staging, meter)
        : undefined
      if (shaped) onCaveats?.(shaped.caveats)
      const isOwn = Boolean(shaped) || !stored
      const isRewritten = Boolean(shaped) || (!stored && recipe.sources.length > 1)
      const written = await stage(
        shaped?.table ?? table,
        recipe,
        { isOwn, isRewritten },
        staging,
        meter,
        onCaveats,
      )
      return { shaped, written }
    },
  )

  const staged = join(staging, STAGED_OUTPUT)
  const seconds = (): number => (performance.now() - startedAt) / 1000
  const conversion: Conversion = {
    path: output.path,
    rows: table.rows,
    rowsWritten: written.rows,
    setAsideElsewhere: setAsideElsewhere(table),
    partitions: written.partitions,
    sourceBytes: table.sourceBytes,
    parts: written.parts,
    outputBytes: written.bytes ?? (isPartitioned(output) ? folderBytes(staged) : (await stat(staged)).size),
    rejectsPath: await stageListing(table, REJECTS_FILE, output, staging),
    replacedPath: await stageListing(table, REPLACED_FILE, output, staging),
    seconds: seconds(),
    caveats: [...(shaped?.caveats ?? []), ...written.caveats],
    notices: table.notices,
    steps: shaped?.outcome,
  }
  if (receipt) await (await import('./receipts.ts')).writeReceipt(receipt, staged, conversion)
  await publish(staging, output, steps)
  if (read?.kept) (await import('../workspace/kept.ts')).discard(read.kept)
  return { ...conversion, seconds: seconds() }
}
