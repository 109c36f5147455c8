import { dirname } from 'node:path'
import type { Caveat } from '../contract/data-type.ts'
import { groupCaveats } from '../contract/conversion.ts'
import { isBucketUrl } from '../contract/feeds/bucket.ts'
import type { Conversion } from '../contract/jobs.ts'
import { mergeReadOptions, type Output, type Recipe, type Source } from '../contract/recipe.ts'
import { convert } from '../engine/export/convert.ts'
import { checkDestination, stagingFolder } from '../engine/export/destination.ts'
import type { Receipt } from '../engine/export/receipts.ts'
import { type SourceGuard, sourceGuard } from '../engine/export/source-guard.ts'
import { isWikiIndex } from '../engine/ingest/table.ts'
import { counted, firstFew, formatCount } from '../engine/text/words.ts'
import { type ConversionSpace, openConversionSpace } from '../engine/workspace/for-conversion.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { categoryInput, inputPaths } from './inputs.ts'
import { type ConvertFlags, outputOf } from './output-options.ts'
import { readOptionsOf } from './read-options.ts'
import { byteSize, EXIT, printNotices, say, terminalMeter, withCleanUp } from './terminal.ts'

const MAX_COLUMNS_NAMED = 8

function withoutWikiIndexes(inputs: string[]): string[] {
  if (inputs.every(isWikiIndex)) return inputs
  for (const index of inputs.filter(isWikiIndex))
    say(`Note: ${index} is the index of a dump, and is passed over.`)
  return inputs.filter((input) => !isWikiIndex(input))
}

/** `others` are files that are not read, but must not be replaced either. `folder` is where the output goes. */
export async function readingOf(
  inputs: string[],
  flags: ConvertFlags,
  folder: string,
): Promise<Pick<Recipe, 'sources' | 'read'> & { others: Source[] }> {
  const read = readOptionsOf(flags)
  const source = await categoryInput(inputs, flags)
  if (!source) {
    const sources = (await inputPaths(withoutWikiIndexes(inputs), flags)).map((path) => ({
      path,
      member: flags.member,
    }))
    return { sources, read, others: [] }
  }
  const { withCatalog } = await import('./catalog.ts')
  const { Category } = await import('../engine/catalog/category.ts')
  return withCatalog(async (catalog) => {
    const category = new Category(catalog, { store: source.path, category: flags.category! })
    const sources = await category.fetchedInputs(flags)
    await category.requireRoom(flags, isBucketUrl(flags.output) ? catalog.home : folder)
    printNotices(category.rangeNotices(flags))
    // Files outside the range are as much the feed's as those in it.
    return { sources, read: mergeReadOptions(category.settings.read, read), others: await category.inputs() }
  })
}

export function printCaveats(caveats: Caveat[]): void {
  for (const { level, columns, message } of groupCaveats(caveats)) {
    const named = firstFew(columns, MAX_COLUMNS_NAMED)
    say(`${level === 'lossy' ? 'Warning' : 'Note'}: ${named && `${named}: `}${message}`)
  }
}

/** `shownPath` is the output as the user would name it. */
export function sayConverted(conversion: Conversion, shownPath: string): void {
  const { rows, rowsWritten, notices, steps, outputBytes, partitions, seconds, rejectsPath, replacedPath } =
    conversion
  const size =
    byteSize(outputBytes) +
    (partitions === undefined ? '' : `, ${counted(partitions, 'partition')}`) +
    (conversion.parts ? `, ${counted(conversion.parts, 'part')}` : '')
  printNotices(notices)
  if (steps) printNotices(steps.notices)
  say(
    `Read ${counted(rows.read, 'row')} and${steps ? ', after the steps,' : ''} wrote ${formatCount(rowsWritten)} to ${shownPath} (${size}) in ${seconds.toFixed(1)} s.`,
  )
  for (const path of steps?.codeTablePaths ?? []) say(`Wrote the code table ${path}.`)
  if (replacedPath) say(`The values that were made missing are listed in ${replacedPath}.`)
  if (rejectsPath) say(`Set aside ${counted(rows.setAside, 'row')}, listed in ${rejectsPath}.`)
}

/** The files and objects that no output may replace. */
interface Guard {
  sources: Source[]
  check: SourceGuard
}

export const guardOf = (sources: Source[]): Guard => ({ sources, check: sourceGuard(sources) })

export const wholeRecipe = (recipe: Omit<Recipe, 'version' | 'columns'>, flags: ConvertFlags): Recipe => ({
  version: 1,
  ...recipe,
  columns: flags.column?.map((name) => ({ sourceName: name, name })),
})

/** Converts, and says what was done. */
export async function convertAloud(
  whole: Recipe,
  flags: ConvertFlags,
  guard: Guard,
  shownPath: string,
  { home, scratch }: ConversionSpace,
  receipt?: Receipt,
): Promise<Conversion> {
  async function convertTo(output: Output): Promise<Conversion> {
    await checkDestination({ ...whole, output }, guard.check)
    const staging = stagingFolder(output)
    scratch.create(staging)
    return withCleanUp(
      () =>
        convert({ ...whole, output }, staging, terminalMeter(), undefined, printCaveats, {
          keepIn: home,
          receipt,
        }),
      () => scratch.remove(staging),
    )
  }
  const conversion = isBucketUrl(whole.output.path)
    ? await (
        await import('./to-bucket.ts')
      ).convertToBucket({ ...whole, sources: guard.sources }, flags, convertTo)
    : await convertTo(whole.output)
  sayConverted(conversion, shownPath)
  return conversion
}

export async function convertCommand(inputs: string[], flags: ConvertFlags): Promise<void> {
  if (flags.cluster) {
    const { convertOnCluster } = await import('./convert-on-cluster.ts')
    const conversion = await convertOnCluster(withoutWikiIndexes(inputs), flags, flags.cluster)
    sayConverted(conversion, flags.output)
    if (conversion.rejectsPath) process.exitCode = EXIT.setAside
    return
  }
  const output = outputOf(flags)
  const { sources, read, others } = await readingOf(inputs, flags, dirname(output.path))
  const guard = guardOf([...sources, ...others])
  const recipe = wholeRecipe({ sources, read, output }, flags)
  const { rejectsPath } = await convertAloud(
    recipe,
    flags,
    guard,
    flags.output,
    openConversionSpace(workspaceHome()),
  )
  if (rejectsPath) process.exitCode = EXIT.setAside
}
