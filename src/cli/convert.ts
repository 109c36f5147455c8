import { mkdirSync, rmSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { SluiceError } from '../contract/errors.ts'
import {
  mergeReadOptions,
  type Output,
  OUTPUT_FORMATS,
  outputExtension,
  type OutputFormat,
  type Recipe,
} from '../contract/recipe.ts'
import { convert } from '../engine/export/convert.ts'
import { checkDestination, stagingFolder } from '../engine/export/destination.ts'
import { isWikiIndex } from '../engine/ingest/table.ts'
import { counted } from '../engine/text/words.ts'
import { categoryInput, type InputFlags } from './inputs.ts'
import { readOptionsOf } from './read-options.ts'
import { byteSize, EXIT, printNotices, say, terminalMeter, withCleanUp } from './terminal.ts'

interface ConvertFlags extends InputFlags {
  output: string
  force?: boolean
  column?: string[]
  codec?: string
  forSpreadsheets?: boolean
}

function outputOf({ output: path, codec: chosen, force, forSpreadsheets }: ConvertFlags): Output {
  const name = path.toLowerCase().replace(/\.ndjson(?=(\.\w+)?$)/, '.jsonl')
  const named = (Object.keys(OUTPUT_FORMATS) as OutputFormat[])
    .flatMap((format) => OUTPUT_FORMATS[format].codecs.map((codec) => ({ format, codec })))
    .filter(({ format, codec }) => name.endsWith(outputExtension(format, codec)))
  if (named.length === 0) {
    throw new SluiceError('usage', `The name ${path} does not say which format to write.`, {
      advice: 'End it in .parquet, or in .csv, .tsv, .json or .jsonl, each also with .gz or .zst.',
    })
  }
  const match = named.find(({ codec }) => codec === (chosen ?? codec))
  if (!match)
    throw new SluiceError(
      'usage',
      `The codec of ${path} can be ${named.map(({ codec }) => codec).join(' or ')}, but not ${chosen}.`,
    )
  if (forSpreadsheets && match.format !== 'csv' && match.format !== 'tsv')
    throw new SluiceError('usage', '--for-spreadsheets is for CSV and TSV.')
  return { ...match, path: resolve(path), replace: force, forSpreadsheets }
}

function withoutWikiIndexes(inputs: string[]): string[] {
  if (inputs.every(isWikiIndex)) return inputs
  for (const index of inputs.filter(isWikiIndex))
    say(`Note: ${index} is the index of a dump, and is passed over.`)
  return inputs.filter((input) => !isWikiIndex(input))
}

async function readingOf(
  inputs: string[],
  flags: ConvertFlags,
  output: Output,
): Promise<Pick<Recipe, 'sources' | 'read'>> {
  const read = readOptionsOf(flags)
  const source = await categoryInput(inputs, flags)
  if (!source)
    return {
      sources: withoutWikiIndexes(inputs).map((path) => ({ path: resolve(path), member: flags.member })),
      read,
    }
  const { withCatalog } = await import('./catalog.ts')
  const { Category } = await import('../engine/catalog/category.ts')
  return withCatalog(async (catalog) => {
    const category = new Category(catalog, { store: source.path, category: flags.category! })
    const sources = await category.inputs(flags)
    // Files outside the range are as much the feed's as those in it.
    await checkDestination({ version: 1, sources: await category.inputs(), read, output })
    await category.requireRoom(flags, dirname(output.path))
    printNotices(category.rangeNotices(flags))
    return { sources, read: mergeReadOptions(category.settings.read, read) }
  })
}

export async function convertCommand(inputs: string[], flags: ConvertFlags): Promise<void> {
  const output = outputOf(flags)
  const recipe: Recipe = {
    version: 1,
    ...(await readingOf(inputs, flags, output)),
    columns: flags.column?.map((name) => ({ sourceName: name, name })),
    output,
  }
  await checkDestination(recipe)
  const staging = stagingFolder(recipe.output)
  mkdirSync(staging)
  const { rows, notices, outputBytes, seconds, rejectsPath, replacedPath } = await withCleanUp(
    () => convert(recipe, staging, terminalMeter()),
    () => rmSync(staging, { recursive: true, force: true, maxRetries: 5 }),
  )
  printNotices(notices)
  say(
    `Read ${counted(rows.read, 'row')} and wrote ${rows.kept.toLocaleString('en-US')} to ${flags.output} (${byteSize(outputBytes)}) in ${seconds.toFixed(1)} s.`,
  )
  if (replacedPath) say(`The values that were made missing are listed in ${replacedPath}.`)
  if (!rejectsPath) return
  say(`Set aside ${counted(rows.setAside, 'row')}, listed in ${rejectsPath}.`)
  process.exitCode = EXIT.setAside
}
