import { mkdirSync, rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { SluiceError } from '../contract/errors.ts'
import {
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
import { type ReadFlags, readOptionsOf } from './read-options.ts'
import { byteSize, EXIT, printNotices, say, terminalMeter, withCleanUp } from './terminal.ts'

interface ConvertFlags extends ReadFlags {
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

export async function convertCommand(inputs: string[], flags: ConvertFlags): Promise<void> {
  const recipe: Recipe = {
    version: 1,
    sources: withoutWikiIndexes(inputs).map((path) => ({ path: resolve(path), member: flags.member })),
    read: readOptionsOf(flags),
    columns: flags.column?.map((name) => ({ sourceName: name, name })),
    output: outputOf(flags),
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
