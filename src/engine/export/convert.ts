import { constants, existsSync } from 'node:fs'
import { copyFile, mkdir, rename, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Caveat } from '../../contract/data-type.ts'
import { fromFailure, SluiceError } from '../../contract/errors.ts'
import type { Conversion } from '../../contract/jobs.ts'
import { isPartitioned, isTextFormat, type Output, type Recipe } from '../../contract/recipe.ts'
import { ingest } from '../ingest/ingest.ts'
import { parquetOf, REJECTS_FILE, REPLACED_FILE, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { chosenColumns, type ColumnPick } from './columns.ts'
import { checkDestination, listingPaths, publish, STAGED_OUTPUT } from './destination.ts'
import { folderBytes } from './manifest.ts'
import { isWholeTable, keepsStoredPages } from './routes.ts'
import { checkSettings } from './settings.ts'
import type { Written } from './write-output.ts'

async function readSources({ sources, read }: Recipe, staging: string, meter: Meter): Promise<StoredTable> {
  const folder = join(staging, 'table')
  await mkdir(folder)
  const { table } = await ingest({ sources, options: read, folder, meter, countValues: false })
  return { ...table, folder }
}

/** A Parquet source is described by DuckDB, which takes as long to load as the writer's threads take to start. */
async function threadsAhead({ sources: [{ path }], output }: Recipe): Promise<AsyncDisposable | undefined> {
  const isThreaded =
    output.format !== 'parquet' && (output.format === 'jsonl' || !isTextFormat(output.format))
  if (!isThreaded || !path.endsWith('.parquet')) return undefined
  const { SMALL_TYPED_BYTES, startTypedThreads } = await import('../threads/early-pool.ts')
  const size = await stat(path).then(
    ({ size }) => size,
    () => 0,
  )
  return size < SMALL_TYPED_BYTES ? undefined : startTypedThreads()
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

/**
 * Runs a recipe. Everything is written in `staging`, an empty folder that the caller clears, and then published by
 * rename. With `stored`, the sources are not read again. `onCaveats` hears of any before the writing starts.
 */
export async function convert(
  recipe: Recipe,
  staging: string,
  meter: Meter,
  stored?: StoredTable,
  onCaveats?: (caveats: Caveat[]) => void,
): Promise<Conversion> {
  const startedAt = performance.now()
  const { output } = recipe
  checkSettings(output)
  await checkDestination(recipe)
  await using cleanUp = new AsyncDisposableStack()
  if (!stored) cleanUp.use(await threadsAhead(recipe))
  const table = stored ?? (await readSources(recipe, staging, meter))
  const { rows, sourceBytes, notices } = table
  const staged = join(staging, STAGED_OUTPUT)
  const picks = chosenColumns(table, recipe)
  const mayHaveStructs = table.columns.some(({ type }) => type.kind === 'nested' && !type.listDepth)
  const { rows: written, ...facts } =
    keepsStoredPages(table, picks, output, !stored && recipe.sources.length > 1) &&
    !(output.flat && mayHaveStructs)
      ? { rows: await takeStoredPages(table, picks, staged, meter, !stored), caveats: [] }
      : await encode(table, picks, output, staging, meter, onCaveats)
  if (written !== rows.kept) {
    throw new SluiceError('changed', `${written} rows were written, where ${rows.kept} were read.`, {
      advice: 'Open the source again.',
    })
  }

  const outputBytes = isPartitioned(output) ? await folderBytes(staged) : (await stat(staged)).size
  const listings = new Map<string, string | null>()
  for (const [file, path] of listingPaths(output)) {
    const isListed = existsSync(join(table.folder, file))
    if (isListed) await copyFile(join(table.folder, file), join(staging, file))
    listings.set(file, isListed ? path : null)
  }
  await publish(staging, output)
  const [rejectsPath, replacedPath] = [listings.get(REJECTS_FILE)!, listings.get(REPLACED_FILE)!]
  const seconds = (performance.now() - startedAt) / 1000
  return {
    ...facts,
    path: output.path,
    rows,
    sourceBytes,
    outputBytes,
    rejectsPath,
    replacedPath,
    seconds,
    notices,
  }
}
