import { type Command, InvalidArgumentError, Option } from 'commander'
import {
  type FormatChoice,
  OUTPUT_FORMATS,
  type OutputFormat,
  type OutputSettings,
} from '../contract/recipe.ts'
import { threadsAhead } from '../engine/export/threads-ahead.ts'
import { outputOf } from './output-options.ts'
import { collect, wholeNumber } from './read-options.ts'

const FORMATS = Object.keys(OUTPUT_FORMATS) as OutputFormat[]
const BYTE_UNITS: Record<string, number> = { '': 1, k: 2 ** 10, m: 2 ** 20 }

function byteCount(text: string): number {
  const [, digits, unit] = /^(\d+)([km]?)i?b?$/i.exec(text) ?? []
  if (!digits) throw new InvalidArgumentError('It must be a size, such as 65536, 64k or 1M.')
  return Number(digits) * BYTE_UNITS[unit.toLowerCase()]
}

function sortKey(text: string, earlier: OutputSettings['sort'] = []): OutputSettings['sort'] {
  return [...earlier, { column: text.replace(/:(asc|desc)$/, ''), descending: text.endsWith(':desc') }]
}

/** Parses `FORMAT` or `FORMAT:CODEC`, or several with commas between them. */
function formatChoices(text: string, earlier: FormatChoice[] = []): FormatChoice[] {
  const choices = text.split(',').map((choice) => {
    const [format, codec] = choice.split(':') as [OutputFormat, FormatChoice['codec']?]
    if (!FORMATS.includes(format)) throw new InvalidArgumentError(`The formats are ${FORMATS.join(', ')}.`)
    return { format, codec: codec ?? OUTPUT_FORMATS[format].codecs[0] }
  })
  return [...earlier, ...choices]
}

export function addConvertCommands(program: Command, addInputOptions: (command: Command) => Command): void {
  addInputOptions(
    program
      .command('convert')
      .description('convert to the format that the extension names; several inputs merge by column name')
      .argument('[inputs...]')
      .requiredOption(
        '-o, --output <path>',
        'a file such as out.parquet, out.csv.gz or s3://BUCKET/out.orc; with --each, a folder',
      )
      .option('--each', 'give each file, and each member of a folder or archive, an output of its own')
      .addOption(
        new Option('--format <name>', 'where the name does not say, as with --each').choices(FORMATS),
      )
      .option('--codec <codec>', 'such as zstd, snappy, gzip or none; each format has its own')
      .option('--force', 'replace an existing output')
      .option('--column <name>', 'write only the columns so named, in that order', collect)
      .option('--sort <column[:desc]>', 'sort the rows; repeat it for several columns', sortKey)
      .option(
        '--for-spreadsheets',
        'for CSV and TSV: mark the file as UTF-8, and keep text from being run as a formula',
      )
      .option('--missing-as <text>', 'for CSV and TSV: what to write for a missing value, such as NA')
      .option('--key-column <name>', 'for SequenceFile: the column that is the key')
      .optionsGroup('Parquet:')
      .option('--row-group-rows <count>', 'rounded up to a multiple of 2048', wholeNumber)
      .option('--page-size <bytes>', 'before packing, such as 64k or 1M', byteCount)
      .option('--no-dictionary', 'write every value in full')
      .option('--partition-by <column>', 'write a folder of column=value folders; may be repeated', collect)
      .optionsGroup('Options:'),
  ).action(async (inputs, flags) => {
    if (flags.each) return (await import('./convert-each.ts')).convertEachCommand(inputs, flags)
    await using _ = flags.cluster ? undefined : threadsAhead(inputs[0], outputOf(flags))
    await (await import('./convert.ts')).convertCommand(inputs, flags)
  })

  addInputOptions(
    program
      .command('compare-formats')
      .description('measure size, write time, read time and a one-column average in several formats')
      .argument('[inputs...]')
      .option(
        '--format <name[:codec],...>',
        'such as parquet:snappy,orc,csv:gzip; may be repeated',
        formatChoices,
      )
      .option('--rows <count>', 'use only the first so many', wholeNumber)
      .option('--average <column>', 'the numbers to average; the first such column if left out')
      .option('--json', 'print the figures as JSON'),
  ).action(async (inputs, flags) =>
    (await import('./compare-formats.ts')).compareFormatsCommand(inputs, flags),
  )
}
