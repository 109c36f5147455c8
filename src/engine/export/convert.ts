import { existsSync } from 'node:fs'
import { mkdir, rename, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Notice } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Conversion } from '../../contract/jobs.ts'
import type { Recipe } from '../../contract/recipe.ts'
import { ingest, isParquetSource } from '../ingest/ingest.ts'
import { appendListing } from '../ingest/ledger.ts'
import { parquetOf, REJECTS_FILE, REPLACED_FILE, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { chosenColumns } from './columns.ts'
import { checkDestination, listingPaths, publish, STAGED_OUTPUT } from './destination.ts'

/** Texts merge as they are read, so that types are decided across all of them. Parquet files are tables already. */
async function readSources({ sources, read }: Recipe, staging: string, meter: Meter): Promise<StoredTable[]> {
  const areParquet = sources.length > 1 && (await isParquetSource(sources[0]))
  const tables: StoredTable[] = []
  for (const group of areParquet ? sources.map((source) => [source]) : [sources]) {
    const folder = join(staging, `table-${tables.length}`)
    await mkdir(folder)
    const { table } = await ingest({ sources: group, options: read, folder, meter, countValues: false })
    if (areParquet && table.layout.format !== 'parquet')
      throw new SluiceError('usage', `${group[0].path} is text, which cannot be merged with Parquet.`, {
        advice: 'Convert it to Parquet first.',
      })
    tables.push({ ...table, folder })
  }
  return tables
}

/** Text is stored as zstd Parquet, so for that output its pages serve as they are. Gives the number of rows. */
async function writeOutput(
  tables: StoredTable[],
  recipe: Recipe,
  staging: string,
  meter: Meter,
  mayMove: boolean,
): Promise<number> {
  const [table] = tables
  const { output } = recipe
  const path = join(staging, STAGED_OUTPUT)
  const chosen = chosenColumns(tables, recipe)
  if (table.layout.format === 'parquet' || output.format !== 'parquet' || output.codec !== 'zstd') {
    return (await import('./write.ts')).writeTables(tables, chosen, output, path, staging, meter)
  }
  const places = new Map(table.columns.map(({ sourceName }, place) => [sourceName, place]))
  const picks = chosen.map(({ sourceName, name }) => ({ place: places.get(sourceName)!, name }))
  const isUnchanged =
    picks.length === places.size &&
    picks.every(({ name }, index) => name === table.columns[index].sourceName && picks[index].place === index)
  if (isUnchanged && mayMove) {
    await rename(parquetOf(table), path)
    return table.rows.kept
  }
  const { projectParquet } = await import('../formats/parquet/project.ts')
  let written = 0
  const onGroup = (bytes: number, rows: number): void =>
    meter.advance('Writing', (written += rows) / table.rows.kept, bytes, rows)
  await projectParquet(
    parquetOf(table),
    path,
    table.columns.map(({ type }) => type),
    picks,
    onGroup,
  )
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
  const tables = stored ? [stored] : await readSources(recipe, staging, meter)
  const total = (part: (table: StoredTable) => number): number =>
    tables.reduce((sum, table) => sum + part(table), 0)
  const rows = {
    read: total(({ rows }) => rows.read),
    kept: total(({ rows }) => rows.kept),
    setAside: total(({ rows }) => rows.setAside),
  }
  const written = await writeOutput(tables, recipe, staging, meter, !stored)
  if (written !== rows.kept) {
    throw new SluiceError('changed', `${written} rows were written, where ${rows.kept} were read.`, {
      advice: 'Open the source again.',
    })
  }

  const { size: outputBytes } = await stat(join(staging, STAGED_OUTPUT))
  const listings = new Map<string, string | null>()
  for (const [file, path] of listingPaths(output)) {
    const parts = tables.map(({ folder }) => join(folder, file)).filter((part) => existsSync(part))
    for (const [index, part] of parts.entries()) await appendListing(part, join(staging, file), index === 0)
    listings.set(file, parts.length > 0 ? path : null)
  }
  await publish(staging, output)
  const [rejectsPath, replacedPath] = [listings.get(REJECTS_FILE)!, listings.get(REPLACED_FILE)!]
  const [sourceBytes, seconds] = [total((table) => table.sourceBytes), (performance.now() - startedAt) / 1000]
  return {
    path: output.path,
    rows,
    sourceBytes,
    outputBytes,
    rejectsPath,
    replacedPath,
    seconds,
    notices: tables.flatMap(({ notices }) => notices),
  }
}
