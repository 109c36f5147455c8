import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import { distinctNames } from '../../columns/names.ts'
import { COMMA } from '../../columns/numbers.ts'
import { countByte, findByte, TAB } from '../../text/search.ts'
import { counted, shortened } from '../../text/words.ts'
import type { Earlier, Head, Probe } from '../text-format.ts'
import { findDialect, findLineEnd } from './dialect.ts'
import { countSubheadings, findTable, type Table } from './header.ts'
import { SHEET_DIALECT } from './row.ts'
import { fieldsOf, mostCommon, type SampleRow, sampleRows } from './sample.ts'
import type { DelimitedPlan } from './scan.ts'

/** Starts the key of a column that has no name. */
export const UNNAMED = '\0'
const SAMPLE_ROWS = 200
/** Judging the header needs only so many cells, however wide the rows. */
const SAMPLE_CELLS = 1500
const SEPARATOR_LINE = /^"?sep=([^\r\n])"?[,;\t]*\r*(?:\n|\r)/i

function afterLines(head: Head, count: number, lineEnd: number): number {
  let at = 0
  for (let line = 0; line < count && at < head.bytes.length; line++) at = findByte(head, at, lineEnd) + 1
  return Math.min(at, head.bytes.length)
}

function keysOf(headerRows: string[][], width: number): string[] {
  const joined = Array.from({ length: width }, (_, column) =>
    headerRows
      .map((row) => row[column])
      .filter(Boolean)
      .join(' ')
      .replace(/[\0\r\n]+/g, ' ')
      .replace(/ {2,}/g, ' '),
  )
  const names = distinctNames(joined.map((name, column) => name || `column_${column + 1}`))
  return names.map((name, column) => (joined[column] ? name : UNNAMED + name))
}

/** In a merge, `ID` goes on as the `id` of an earlier file. */
function spelledAsEarlier(keys: string[], earlierKeys: string[]): string[] {
  const spellings = new Map(earlierKeys.toReversed().map((key) => [key.toLowerCase(), key]))
  return keys.map((key) => spellings.get(key.toLowerCase()) ?? key)
}

/** A header that looks like data is still one if the first file has those names too. */
function areKnownNames(row: string[], earlierKeys: string[]): boolean {
  const known = new Set(earlierKeys.map((key) => key.toLowerCase()))
  return row.filter((field) => known.has(field.toLowerCase())).length * 2 > row.length
}

/** The header's width, unless the rows below agree on a greater one. */
function tableWidth(header: SampleRow[], rows: SampleRow[]): number {
  if (header.length === 0)
    return Math.max(mostCommon(rows.map(({ fieldCount }) => fieldCount)), rows[0]?.fieldCount ?? 0)
  const named = Math.max(...header.map(({ fieldCount }) => fieldCount))
  const allLonger = rows.length >= 3 && rows.every(({ fieldCount }) => fieldCount > named)
  return allLonger ? mostCommon(rows.map(({ fieldCount }) => fieldCount)) : named
}

function headerNotice(header: Table['header'], firstLine: string): Notice[] {
  if (header === 'certain') return []
  const absent = header === 'absent'
  const message = absent
    ? 'The first row looks like data, so it is kept as a row and the columns are numbered.'
    : `The first row is read as the header${header === 'likely' ? '' : ', but it could be data'}.`
  const choices = [
    { label: absent ? 'Use it as the header' : 'Keep it as a row', change: { headerRows: absent ? 1 : 0 } },
  ]
  return [{ level: header === 'likely' ? 'info' : 'warning', message, examples: [firstLine], choices }]
}

export function probeDelimited(
  head: Head,
  given: ReadOptions,
  { keys: earlierKeys, openings = [] }: Earlier,
): Probe<DelimitedPlan> | null {
  // A file that opens as another did is read as that was. It may be too short to tell by itself.
  const like = openings.find(({ bytes }) => head.bytes.subarray(0, bytes.length).equals(bytes))
  const options = { ...given, ...like?.settings }
  const start = head.bytes.toString('latin1', 0, 1 << 16)
  const isSheet = head.sheetNotices !== undefined
  const lineEnd = isSheet ? SHEET_DIALECT.lineEnd : findLineEnd(start)
  const separator = isSheet ? null : SEPARATOR_LINE.exec(start)
  const from = afterLines(head, options.skipLines ?? (separator ? 1 : 0), lineEnd)
  const dialect = isSheet
    ? SHEET_DIALECT
    : findDialect(head, start, from, lineEnd, {
        ...options,
        delimiter: options.delimiter ?? separator?.[1],
      })
  const sample = sampleRows(head, dialect, from, SAMPLE_ROWS)
  if (!head.complete && sample.length < 2 + (options.headerRows ?? 0)) return null

  const widest = Math.max(1, ...sample.map(({ fieldCount }) => fieldCount))
  const isSettled = options.skipLines !== undefined && options.headerRows !== undefined
  const judged = Math.max(
    sample.findIndex(({ filledCount }) => filledCount * 2 > widest) + 10,
    SAMPLE_CELLS / widest,
  )
  const fields = sample
    .slice(0, Math.max(isSettled ? 0 : judged, options.headerRows ?? 0))
    .map((row) => fieldsOf(head, dialect, row))
  const table: Table =
    sample.length > 0 && !isSettled
      ? findTable(fields, options.skipLines === undefined)
      : { titleRows: 0, header: 'likely' }
  if (areKnownNames(fields[table.titleRows] ?? [], openings[0]?.keys ?? [])) table.header = 'certain'
  const headerRows = options.headerRows ?? (table.header === 'absent' ? 0 : 1)
  const header = sample.slice(table.titleRows, table.titleRows + headerRows)
  const rows = sample.slice(table.titleRows + headerRows)
  const textOf = (from: number, to: number): string =>
    shortened(head.decode(head.bytes.subarray(from, to)), 300)
  if (header.some(({ fieldCount }) => fieldCount === 0)) {
    throw new SluiceError('damaged', 'A quoted name in the header is not closed.', {
      advice: 'Close the quote, or read the file with no quote character.',
    })
  }
  if (header.length < headerRows && sample.length > 0) {
    throw new SluiceError(
      'usage',
      `It has ${counted(header.length, 'row')}, so it cannot have a header of ${headerRows}.`,
    )
  }
  const width = tableWidth(header, rows)
  if (width > LIMITS.columns)
    throw new SluiceError(
      'limit',
      `It has ${counted(width, 'column')}, and the limit is ${counted(LIMITS.columns, 'column')}.`,
    )

  const tableStart = sample[table.titleRows]?.start ?? from
  const skipLines = countByte(head.bytes, 0, tableStart, lineEnd)
  const notices =
    options.headerRows === undefined && (rows.length > 0 || table.header === 'absent')
      ? headerNotice(table.header, textOf(tableStart, sample[table.titleRows].end))
      : []
  const subheadings =
    options.headerRows === undefined ? countSubheadings(fields.slice(table.titleRows + headerRows)) : 0
  if (subheadings > 0) {
    notices.push({
      level: 'warning',
      message: `The header may go on for ${counted(subheadings, 'more row')}, kept as data for now.`,
      examples: rows.slice(0, subheadings).map((row) => textOf(row.start, row.end)),
      choices: [{ label: 'Join them to the names', change: { headerRows: headerRows + subheadings } }],
    })
  }
  if (skipLines > (separator ? 1 : 0)) {
    notices.push({
      level: table.titleRows > 0 ? 'warning' : 'info',
      message: `Skipped ${counted(skipLines, 'line')} above the table.`,
      examples: sampleRows(head, dialect, 0, 50)
        .filter((row) => row.start < tableStart)
        .map((row) => textOf(row.start, row.end)),
      choices:
        table.titleRows > 0
          ? [{ label: 'Start at the first line', change: { skipLines: separator ? 1 : 0 } }]
          : undefined,
    })
  }
  if (
    header.length > 0 &&
    header[0].fieldCount < width &&
    rows.some(({ filledCount }) => filledCount > header[0].fieldCount)
  ) {
    const message = `The header has ${counted(header[0].fieldCount, 'name')} but the rows have ${width} fields. The names are given to the first columns.`
    notices.push({ level: 'warning', message })
  }
  if (options.quote === undefined && dialect.quote !== '"'.charCodeAt(0)) {
    const choices = [{ label: 'Keep them as text', change: { quote: '"' } }]
    notices.push({
      level: 'warning',
      message: 'Single quotes around values are read as quoting, and taken off.',
      choices,
    })
  }
  const keys = spelledAsEarlier(
    options.names
      ? distinctNames(options.names)
      : keysOf(fields.slice(table.titleRows, table.titleRows + headerRows), width),
    earlierKeys,
  )
  const character = (byte: number): string => (byte < 0 ? '' : String.fromCharCode(byte))
  const delimiter = character(dialect.delimiter)
  const dataStart = header.at(-1)?.next ?? (width > 0 ? tableStart : head.bytes.length)
  const opening = {
    bytes: Uint8Array.from(head.bytes.subarray(0, dataStart)),
    settings: { delimiter, skipLines, headerRows },
    keys,
  }
  // Skipping a row is safe only if the header is unlike the values, which a single name may not be.
  const isDistinctive = header.length === 1 && width > 1 && (isSettled || table.header !== 'doubtful')
  return {
    plan: {
      ...dialect,
      keys,
      linesWin: dialect.delimiter === TAB && options.quote === undefined,
      isSheet,
      header: Uint8Array.from(isDistinctive ? head.bytes.subarray(header[0].start, header[0].end) : []),
    },
    opening: like ?? (header.length > 0 && opening.bytes.at(-1) === lineEnd ? opening : undefined),
    settings: {
      ...(!isSheet && { delimiter, quote: character(dialect.quote) }),
      skipLines,
      headerRows,
    },
    dataStart,
    stateAtCut: '',
    lineEnd,
    dotIsDecimal: dialect.delimiter === COMMA,
    notices: [...(head.sheetNotices ?? []), ...notices],
  }
}
