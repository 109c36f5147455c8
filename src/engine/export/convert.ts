import { existsSync } from 'node:fs'
import { copyFile, mkdir, rename, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Notice } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Conversion } from '../../contract/jobs.ts'
import { OUTPUT_FORMATS, type OutputFormatFacts, type Recipe } from '../../contract/recipe.ts'
import { TEXT_FORMATS } from '../formats/table.ts'
import { ingest } from '../ingest/ingest.ts'
import { parquetOf, REJECTS_FILE, REPLACED_FILE, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { chosenColumns } from './columns.ts'
import { checkDestination, listingPaths, publish, STAGED_OUTPUT } from './destination.ts'

async function readSources({ sources, read }: Recipe, staging: string, meter: Meter): Promise<StoredTable> {
  const folder = join(staging, 'table')
  await mkdir(folder)
  const { table } = await ingest({ sources, options: read, folder, meter, countValues: false })
  return { ...table, folder }
}

/** Text is stored as zstd Parquet, so for that output its pages serve as they are. Gives the number of rows. */
async function writeOutput(
  table: StoredTable,
  recipe: Recipe,
  staging: string,
  meter: Meter,
  mayMove: boolean,
): Promise<number> {
  const { output } = recipe
  const path = join(staging, STAGED_OUTPUT)
  const picks = chosenColumns(table, recipe)
  const isAsStored = output.format === 'parquet' && output.codec === 'zstd'
  const isText = table.layout.format in TEXT_FORMATS
  const isWrittenHere = table.layout.format !== 'parquet' || recipe.sources.length > 1
  const isUnchanged =
    picks.length === table.columns.length &&
    picks.every(({ name, place }, index) => name === table.columns[index].sourceName && place === index)
  if (isAsStored && isUnchanged && mayMove && isWrittenHere) {
    await rename(parquetOf(table), path)
    return table.rows.kept
  }
  if (output.format !== 'parquet' && !(OUTPUT_FORMATS[output.format] as OutputFormatFacts).isText)
    return (await import('./write-typed.ts')).writeTyped(table, picks, output as never, path, staging, meter)
  if (!isAsStored || !isText)
    return (await import('./write.ts')).writeTable(table, picks, output, path, staging, meter)
  const { projectParquet } = await import('../formats/parquet/project.ts')
  let written = 0
  const onGroup = (bytes: number, rows: number): void =>
    meter.advance('Writing', (written += rows) / table.rows.kept, bytes, rows)
  await projectParquet(parquetOf(table), path, picks, onGroup)
  return written
}

/**
 * Runs a recipe. Everything is written in `staging`, an empty folder that the caller clears, and then published by
 * rename. With `stored`, the sources are not read again.
 */
export async function convert(
  recipe: Recipe,
  staging: string,
  meter: Meter,
  stored?: StoredTable,
): Promise<Conversion & { notices: Notice[] }> {
  const startedAt = performance.now()
  const { output } = recipe
  await checkDestination(recipe)
  const table = stored ?? (await readSources(recipe, staging, meter))
  const { rows, sourceBytes, notices } = table
  const written = await writeOutput(table, recipe, staging, meter, !stored)
  if (written !== rows.kept) {
    throw new SluiceError('changed', `${written} rows were written, where ${rows.kept} were read.`, {
      advice: 'Open the source again.',
    })
  }

  const { size: outputBytes } = await stat(join(staging, STAGED_OUTPUT))
  const listings = new Map<string, string | null>()
  for (const [file, path] of listingPaths(output)) {
    const isListed = existsSync(join(table.folder, file))
    if (isListed) await copyFile(join(table.folder, file), join(staging, file))
    listings.set(file, isListed ? path : null)
  }
  await publish(staging, output)
  const [rejectsPath, replacedPath] = [listings.get(REJECTS_FILE)!, listings.get(REPLACED_FILE)!]
  const seconds = (performance.now() - startedAt) / 1000
  return { path: output.path, rows, sourceBytes, outputBytes, rejectsPath, replacedPath, seconds, notices }
}
