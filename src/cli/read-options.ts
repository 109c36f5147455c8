import { type Command, InvalidArgumentError, Option } from 'commander'
import { type ColumnOptions, mergeReadOptions, READ_AS, type ReadOptions } from '../contract/recipe.ts'

type Setting = [column: string, options: ColumnOptions]

export interface ReadFlags extends Omit<ReadOptions, 'columns'> {
  member?: string
  type?: Setting[]
  missing?: Setting[]
  decimalMark?: Setting[]
  dateOrder?: Setting[]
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
    const before = earlier.findLast(([name]) => name === column)?.[1].missing ?? []
    return [...earlier, [column, { [key]: choices ? value : [...before, value] }]]
  }
}

export function addReadOptions(command: Command): Command {
  return command
    .optionsGroup('Reading (found from the file if left out):')
    .option('--member <name>', 'the member of an archive')
    .option('--encoding <name>', 'such as utf-8 or windows-1252')
    .option('--delimiter <character>', 'one character, or "tab"', (text) =>
      text === 'tab' || text === '\\t' ? '\t' : text,
    )
    .option('--quote <character>', 'one character, or "" for none')
    .option('--skip-lines <count>', 'lines above the table', wholeNumber)
    .option('--header-rows <count>', 'rows that make up the names; 0 for none', wholeNumber)
    .option('--record-path <path>', 'for XML, such as posts/row')
    .option('--row-element <name>', 'for XML: a child of the record, each of which makes a row; "" for none')
    .option('--metadata-only', 'for MediaWiki: keep the length of each text, and not the text')
    .optionsGroup('Columns (each may be repeated):')
    .option('--type <column=type>', Object.keys(READ_AS).join(', '), setting('readAs', Object.keys(READ_AS)))
    .addOption(
      new Option('--misfits <choice>', 'for values that do not fit a --type').choices([
        'missing',
        'set-aside',
      ]),
    )
    .option('--missing <column=text>', 'read this text as missing', setting('missing'))
    .option('--decimal-mark <column=mark>', '"." or ","', setting('decimalMark', ['.', ',']))
    .option(
      '--date-order <column=order>',
      'month-first or day-first',
      setting('dateOrder', ['month-first', 'day-first']),
    )
}

export function readOptionsOf(flags: ReadFlags): ReadOptions {
  const { encoding, delimiter, quote, skipLines, headerRows, recordPath, rowElement, metadataOnly, misfits } =
    flags
  const types = (flags.type ?? []).map(([column, options]): Setting => [
    column,
    { ...options, ...(misfits && { misfits }) },
  ])
  const settings = [types, flags.missing, flags.decimalMark, flags.dateOrder].flatMap((group) => group ?? [])
  const given = Object.entries({
    encoding,
    delimiter,
    quote,
    skipLines,
    headerRows,
    recordPath,
    rowElement,
    metadataOnly,
  }).filter(([, value]) => value !== undefined)
  return settings.reduce<ReadOptions>(
    (options, [column, chosen]) => mergeReadOptions(options, { columns: { [column]: chosen } }),
    Object.fromEntries(given),
  )
}

const FLAG_OF: Record<string, string> = { readAs: 'type' }

/** The flags that make the same change as a notice's choice. */
export function flagsFor({ columns = {}, ...settings }: ReadOptions): string {
  const word = (text: string): string =>
    /^[\w.,=/@:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
  const flag = (key: string, value: string): string =>
    `--${FLAG_OF[key] ?? key.replace(/[A-Z]/g, '-$&').toLowerCase()} ${word(value)}`
  const ofColumns = Object.entries(columns).flatMap(([column, options]) =>
    Object.entries(options).flatMap(([key, value]) =>
      [value].flat().map((item) => flag(key, `${column}=${item}`)),
    ),
  )
  return [...Object.entries(settings).map(([key, value]) => flag(key, String(value))), ...ofColumns].join(' ')
}
