import { readFileSync } from 'node:fs'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { toFailure } from '../contract/errors.ts'
import { type ColumnOptions, mergeReadOptions, READ_AS, type ReadOptions } from '../contract/recipe.ts'

type Setting = [column: string, options: ColumnOptions]

export interface ReadFlags extends Omit<ReadOptions, 'columns'> {
  member?: string
  flat?: boolean
  type?: Setting[]
  missing?: Setting[]
  decimalMark?: Setting[]
  dateOrder?: Setting[]
  dateFormat?: Setting[]
  timeZone?: Setting[]
  leaveOut?: string[]
  misfits?: ColumnOptions['misfits']
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(text)
}

/** Parses `COLUMN=VALUE`. */
function setting(key: keyof ColumnOptions, choices?: string[]) {
  return (text: string, earlier: Setting[] = []): Setting[] => {
    const split = choices ? text.lastIndexOf('=') : text.indexOf('=')
    const [column, value] = [text.slice(0, split), text.slice(split + 1)]
    if (split < 1 || (choices && !choices.includes(value)))
      throw new InvalidArgumentError(`It must be COLUMN=${choices?.join('|') ?? 'VALUE'}.`)
    if (!value && key !== 'missing') throw new InvalidArgumentError('It needs a value after the =.')
    const before = earlier.findLast(([name]) => name === column)?.[1].missing ?? []
    return [...earlier, [column, { [key]: key === 'missing' ? [...before, value] : value }]]
  }
}

/** Names with commas between them. As in CSV, one that holds a comma or a quote is quoted. */
function nameList(text: string): string[] {
  const fields = [...`${text},`.matchAll(/(?:"((?:[^"]|"")+)"|([^",]+)),/gy)]
  if (fields.map(([field]) => field).join('') !== `${text},`)
    throw new InvalidArgumentError('It must be names with commas between them.')
  return fields.map(([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'))
}

function spelledNames(names: string[]): string {
  return names.map((name) => (/[",]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join(',')
}

/** The JSON itself will also do, since that is how stored options are printed. */
function schemaText(given: string): string {
  try {
    return given.startsWith('{') ? given : readFileSync(given, 'utf8').trim()
  } catch (error) {
    throw new InvalidArgumentError(toFailure(error).message)
  }
}

export function addReadOptions(command: Command): Command {
  return command
    .optionsGroup('Reading (found from the file if left out):')
    .option('--member <name>', 'the member of an archive, or the sheet of a workbook')
    .option('--encoding <name>', 'such as utf-8 or windows-1252')
    .option('--delimiter <character>', 'one character, or "tab"', (text) =>
      text === 'tab' || text === '\\t' ? '\t' : text,
    )
    .option('--quote <character>', 'one character, or "" for none')
    .option('--escape <character>', 'a backslash, if one comes before each quote within quotes; "" for none')
    .option('--skip-lines <count>', 'lines above the table', wholeNumber)
    .option('--header-rows <count>', 'rows that make up the names; 0 for none', wholeNumber)
    .option('--skip-rows <count>', 'rows below the header, such as units', wholeNumber)
    .option('--skip-last-rows <count>', 'rows at the end, such as totals', wholeNumber)
    .option('--names <a,b,c>', "the columns' names, in place of the header's", nameList)
    .option('--record-path <path>', 'for XML, such as posts/row; for JSON, the keys that lead to the records')
    .option('--row-element <name>', 'for XML: a child of the record, each of which makes a row; "" for none')
    .option('--metadata-only', 'for MediaWiki: keep the length of each text, and not the text')
    .option('--nested', "for XML and JSON: keep each record's shape, as structs and lists")
    .addOption(new Option('--flat', 'give each inner field a column of its own').conflicts('nested'))
    .option('--reader-schema <file>', 'for Avro: the .avsc file of the schema to read it as', schemaText)
    .option('--file-column', "add source_file, with the name of each row's file")
    .option('--file-date-column', 'add file_date, with the date in that name')
    .optionsGroup('Columns (each may be repeated):')
    .option('--type <column=type>', Object.keys(READ_AS).join(', '), setting('readAs', Object.keys(READ_AS)))
    .addOption(
      new Option(
        '--misfits <choice>',
        'for values that do not fit a --type, --date-format or --time-zone',
      ).choices(['missing', 'set-aside']),
    )
    .option('--missing <column=text>', 'read this text as missing', setting('missing'))
    .option('--decimal-mark <column=mark>', '"." or ","', setting('decimalMark', ['.', ',']))
    .option(
      '--date-order <column=order>',
      'month-first or day-first',
      setting('dateOrder', ['month-first', 'day-first']),
    )
    .option('--date-format <column=format>', 'such as %d/%b/%Y:%T %z', setting('dateFormat'))
    .option('--time-zone <column=zone>', 'of times with no offset, such as Europe/Paris', setting('timeZone'))
    .option('--leave-out <column>', 'keep it out of the table', collect)
}

const TABLE_FLAGS = [
  'encoding',
  'delimiter',
  'quote',
  'escape',
  'skipLines',
  'headerRows',
  'skipRows',
  'skipLastRows',
  'names',
  'recordPath',
  'rowElement',
  'metadataOnly',
  'nested',
  'readerSchema',
  'fileColumn',
  'fileDateColumn',
] as const

export function readOptionsOf(flags: ReadFlags): ReadOptions {
  const { type = [], dateFormat = [], timeZone = [], leaveOut = [], misfits } = flags
  const overrides = [...type, ...dateFormat, ...timeZone].map(([column, options]): Setting => [
    column,
    { ...options, ...(misfits && { misfits }) },
  ])
  const leftOut = leaveOut.map((column): Setting => [column, { leaveOut: true }])
  const settings = [overrides, flags.missing, flags.decimalMark, flags.dateOrder, leftOut].flatMap(
    (group) => group ?? [],
  )
  const given = TABLE_FLAGS.filter((key) => flags[key] !== undefined).map((key) => [key, flags[key]])
  return settings.reduce<ReadOptions>(
    (options, [column, chosen]) => mergeReadOptions(options, { columns: { [column]: chosen } }),
    { ...Object.fromEntries(given), ...(flags.flat && { nested: false }) },
  )
}

const FLAG_OF: Record<string, string> = { readAs: 'type' }

function shellWord(text: string): string {
  return /^[\w.,=/@:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
}

/** A switch is on by its flag alone, and off by leaving that out. */
function flag(key: string, value: unknown): string[] {
  const name = `--${FLAG_OF[key] ?? key.replace(/[A-Z]/g, '-$&').toLowerCase()}`
  if (value === undefined || value === false) return []
  return [value === true ? name : `${name} ${shellWord(String(value))}`]
}

function columnFlags(column: string, { leaveOut, misfits, ...options }: ColumnOptions): string[] {
  const settings = Object.entries(options).flatMap(([key, value]) =>
    [value ?? []].flat().flatMap((item) => flag(key, `${column}=${item}`)),
  )
  return [...settings, ...flag('leaveOut', leaveOut && column), ...flag('misfits', misfits)]
}

/** The flags that give these options. `--misfits` is one choice for all columns. */
export function flagsFor({ columns = {}, names, ...settings }: ReadOptions): string {
  const flags = [
    ...flag('flat', settings.nested === false),
    ...Object.entries(settings).flatMap(([key, value]) => flag(key, value)),
    ...flag('names', names && spelledNames(names)),
    ...Object.entries(columns).flatMap(([column, options]) => columnFlags(column, options)),
  ]
  return [...new Set(flags)].join(' ')
}
