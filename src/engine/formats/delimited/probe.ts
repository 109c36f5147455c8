import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import { distinctNames } from '../../columns/names.ts'
import { COMMA } from '../../columns/numbers.ts'
import { countByte, findByte, TAB } from '../../text/search.ts'
import { counted } from '../../text/words.ts'
import type { Earlier, Head, Probe } from '../text-format.ts'
import { findDialect, findLineEnd } from './dialect.ts'
import { endingNotices, startOfLastRows, withoutLastRows } from './ending.ts'
import { findTable, type Table } from './header.ts'
import { areKnownNames, keysOf, spelledAsEarlier } from './keys.ts'
import { topNotices } from './notices.ts'
import { type Dialect, SHEET_DIALECT } from './row.ts'
import { fieldsOf, mostCommon, type SampleRow, sampleRows } from './sample.ts'
import type { DelimitedPlan } from './scan.ts'

const SAMPLE_ROWS = 200
/** Judging the header needs only so many cells, however wide the rows. */
const SAMPLE_CELLS = 1500
const SEPARATOR_LINE = /^"?sep=([^\r\n])"?[,;\t]*\r*(?:\n|\r)/i

function afterLines(head: Head, count: number, lineEnd: number): number {
  let at = 0
  for (let line = 0; line < count && at < head.bytes.length; line++) at = findByte(head, at, lineEnd) + 1
  return Math.min(at, head.bytes.length)
}

/** The header's width, unless the rows below agree on a greater one. */
function tableWidth(header: SampleRow[], rows: SampleRow[]): number {
  if (header.length === 0)
    return Math.max(mostCommon(rows.map(({ fieldCount }) => fieldCount)), rows[0]?.fieldCount ?? 0)
  const named = Math.max(...header.map(({ fieldCount }) => fieldCount))
  const allLonger = rows.length >= 3 && rows.every(({ fieldCount }) => fieldCount > named)
  return allLonger ? mostCommon(rows.map(({ fieldCount }) => fieldCount)) : named
}

/** R writes each row's name in quotes, and no header over them. */
function hasRowNames({ bytes }: Head, { quote }: Dialect, header: SampleRow[], rows: SampleRow[]): boolean {
  const isOneLonger = ({ start, filledCount }: SampleRow): boolean =>
    bytes[start] === quote && filledCount === header[0].fieldCount + 1
  return header.length === 1 && rows.length >= 3 && rows.every(isOneLonger)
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
  const { skipRows = 0, skipLastRows } = options
  const sample = sampleRows(head, dialect, from, SAMPLE_ROWS + skipRows)
  if (!head.complete && sample.length < (skipRows ? SAMPLE_ROWS + skipRows : 2 + (options.headerRows ?? 0)))
    return null

  const widest = sample.reduce((most, { fieldCount }) => Math.max(most, fieldCount), 1)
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
      ? findTable(
          fields,
          options.skipLines === undefined,
          sample.flatMap(({ followsGap }, row) => (followsGap ? row : [])),
        )
      : { titleRows: 0, header: 'likely' }
  if (areKnownNames(fields[table.titleRows] ?? [], openings[0]?.keys ?? [])) table.header = 'certain'
  const headerRows = options.headerRows ?? (table.header === 'absent' ? 0 : 1)
  const header = sample.slice(table.titleRows, table.titleRows + headerRows)
  const rows = sample.slice(table.titleRows + headerRows)
  const skipped = rows.splice(0, skipRows)
  const unclosed = header.find(({ fieldCount }) => fieldCount === 0)
  if (unclosed) {
    const line = countByte(head.bytes, 0, unclosed.start, lineEnd) + 1
    throw new SluiceError('damaged', `A quoted name in the header, on line ${line}, is not closed.`, {
      advice: 'Close the quote, or read the file with no quote character.',
      choices: [{ label: 'Read quotes as text', change: { quote: '' } }],
    })
  }
  if (header.length < headerRows && sample.length > 0) {
    throw new SluiceError(
      'usage',
      `It has ${counted(header.length, 'row')}, so it cannot have a header of ${headerRows}.`,
    )
  }
  const isShifted = hasRowNames(head, dialect, header, rows)
  const width = tableWidth(header, rows)
  if (width > LIMITS.columns)
    throw new SluiceError(
      'limit',
      `It has ${counted(width, 'column')}, and the limit is ${counted(LIMITS.columns, 'column')}.`,
    )

  const tableStart = sample[table.titleRows]?.start ?? from
  const skipLines = countByte(head.bytes, 0, tableStart, lineEnd)
  const separatorLines = separator ? 1 : 0
  const top = { head, dialect, options, table, separatorLines, tableStart, header, skipped, rows, width }
  const notices = topNotices({ ...top, hasRowNames: isShifted })
  const names = fields.slice(table.titleRows, table.titleRows + headerRows)
  const keys = spelledAsEarlier(
    options.names ? distinctNames(options.names) : keysOf(isShifted ? [['', ...names[0]]] : names, width),
    earlierKeys,
  )
  const character = (byte: number): string => (byte < 0 ? '' : String.fromCharCode(byte))
  const delimiter = character(dialect.delimiter)
  const headerEnd = header.at(-1)?.next ?? (width > 0 ? tableStart : head.bytes.length)
  const dataStart = skipped.at(-1)?.next ?? headerEnd
  const data = head.bytes.subarray(dataStart)
  const rowBytes = ((rows.at(-1)?.next ?? dataStart) - dataStart) / (rows.length || 1)
  const describeTail = (tail: Buffer): Notice[] => endingNotices(tail, head, dialect, rowBytes, skipLastRows)
  const opening = {
    bytes: Uint8Array.from(head.bytes.subarray(0, headerEnd)),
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
      ...(dialect.escapes && { escape: '\\' }),
      skipLines,
      headerRows,
      ...(skipRows > 0 && { skipRows }),
      ...(skipLastRows && { skipLastRows }),
    },
    dataStart,
    ...(skipLastRows && {
      rewrite: withoutLastRows(dialect, skipLastRows),
      dataEnd: head.complete ? dataStart + startOfLastRows(data, dialect, skipLastRows) : undefined,
    }),
    describeTail: head.complete ? undefined : describeTail,
    stateAtCut: '',
    lineEnd,
    dotIsDecimal: dialect.delimiter === COMMA,
    notices: [...(head.sheetNotices ?? []), ...notices, ...(head.complete ? describeTail(data) : [])],
  }
}
