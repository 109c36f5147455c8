import type { Notice } from '../../../contract/dataset.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import { countByte } from '../../text/search.ts'
import { counted } from '../../text/words.ts'
import type { Head } from '../text-format.ts'
import { otherDelimiters } from './dialect.ts'
import { countSubheadings, isValue, type Table } from './header.ts'
import type { Dialect } from './row.ts'
import { fieldsOf, type SampleRow, sampleRows, textsOf } from './sample.ts'

/** The top of a file, as the probe takes it. */
export interface Top {
  head: Head
  dialect: Dialect
  options: ReadOptions
  table: Table
  /** 1 if the file opens with a `sep=` line. */
  separatorLines: number
  tableStart: number
  header: SampleRow[]
  /** Below the header. */
  skipped: SampleRow[]
  rows: SampleRow[]
  width: number
  /** Whether the header has no name for the first column. */
  hasRowNames: boolean
}

/** Subheadings are judged against this many rows. */
const JUDGED_ROWS = 20

function aboutHeader({ head, options, table: { header: verdict }, header, rows }: Top): Notice[] {
  if (options.headerRows !== undefined || verdict === 'certain' || rows.length === 0) return []
  const absent = verdict === 'absent'
  const message = absent
    ? 'The first row looks like data, so it is kept as a row and the columns are numbered.'
    : `The first row is read as the header${verdict === 'likely' ? '' : ', but it could be data'}.`
  const choices = [
    { label: absent ? 'Use it as the header' : 'Keep it as a row', change: { headerRows: absent ? 1 : 0 } },
  ]
  const examples = textsOf(head, [header[0] ?? rows[0]])
  return [{ level: verdict === 'likely' ? 'info' : 'warning', message, examples, choices }]
}

function aboutSubheadings({ head, dialect, options, header, skipped, rows }: Top): Notice[] {
  if (skipped.length === 0 && (options.headerRows ?? options.skipRows) !== undefined) return []
  const fields = [...skipped, ...rows].slice(0, JUDGED_ROWS).map((row) => fieldsOf(head, dialect, row))
  const count = countSubheadings(fields)
  const them = (skipped.length || count) > 1 ? 'them' : 'it'
  if (skipped.length > 0) {
    // The choice is saved, and tomorrow's file may have no such rows.
    const isData = count < skipped.length
    const message = `Skipped ${counted(skipped.length, 'row')} below the header${isData ? ', which may be data' : ''}.`
    const choices = [{ label: `Keep ${them}`, change: { skipRows: 0 } }]
    return [{ level: isData ? 'warning' : 'info', message, examples: textsOf(head, skipped), choices }]
  }
  if (count === 0) return []
  const choices: Notice['choices'] = [
    { label: `Join ${them} to the names`, change: { headerRows: header.length + count } },
    { label: `Skip ${them}`, change: { skipRows: count } },
  ]
  if (fields[count - 1].every((field) => /\p{L}/u.test(field))) {
    const skipLines = countByte(head.bytes, 0, rows[count - 1].start, dialect.lineEnd)
    choices.push({
      label: `Use only ${count > 1 ? 'the last' : 'it'} as the names`,
      change: { skipLines, headerRows: 1 },
    })
  }
  const message = `The header may go on for ${counted(count, 'more row')}, kept as data for now.`
  return [{ level: 'warning', message, examples: textsOf(head, rows.slice(0, count)), choices }]
}

function aboutTitles({ head, dialect, table, separatorLines, tableStart }: Top): Notice[] {
  const count = countByte(head.bytes, 0, tableStart, dialect.lineEnd)
  if (count <= separatorLines) return []
  const titles = sampleRows(head, dialect, 0, 50).filter((row) => row.start < tableStart)
  const isGuess = table.titleRows > 0
  return [
    {
      level: isGuess ? 'warning' : 'info',
      message: `Skipped ${counted(count, 'line')} above the table.`,
      examples: textsOf(head, titles),
      choices: isGuess
        ? [{ label: 'Start at the first line', change: { skipLines: separatorLines } }]
        : undefined,
    },
  ]
}

function aboutFewNames({ head, dialect, options, header, rows, width, hasRowNames }: Top): Notice[] {
  const named = header[0]?.fieldCount ?? width
  if (options.names || named >= width || !rows.some(({ filledCount }) => filledCount > named)) return []
  const [taken, other] = hasRowNames ? ['last', 'first'] : ['first', 'last']
  const given = fieldsOf(head, dialect, header[0])
  const names = Array.from(
    { length: width },
    (_, column) => given[hasRowNames ? column : column - (width - named)] || `column_${column + 1}`,
  )
  return [
    {
      level: 'warning',
      message: `The header has ${counted(named, 'name')} but the rows have ${width} fields. The names are given to the ${taken} columns.`,
      examples: textsOf(head, [header[0], rows[0]]),
      choices: [{ label: `Give them to the ${other}`, change: { names } }],
    },
  ]
}

function aboutQuoting({ dialect, options }: Top): Notice[] {
  const notices: Notice[] = []
  if (options.quote === undefined && dialect.quote !== '"'.charCodeAt(0)) {
    const message = 'Single quotes around values are read as quoting, and taken off.'
    notices.push({
      level: 'warning',
      message,
      choices: [{ label: 'Keep them as text', change: { quote: '"' } }],
    })
  }
  if (options.escape === undefined && dialect.escapes) {
    const message = 'Within quotes, \\" is read as a quote and \\\\ as a backslash.'
    notices.push({
      level: 'info',
      message,
      choices: [{ label: 'Keep backslashes as text', change: { escape: '' } }],
    })
  }
  return notices
}

function aboutDelimiter({ head, dialect, options, tableStart, rows, width }: Top): Notice[] {
  if (width !== 1 || rows.length === 0 || options.delimiter !== undefined || head.sheetNotices) return []
  if (isValue(fieldsOf(head, dialect, rows.at(-1)!)[0] ?? '')) return []
  const choices = otherDelimiters(head, dialect, tableStart).map((delimiter) => ({
    label: `Split at ${delimiter === ' ' ? 'spaces' : delimiter}`,
    change: { delimiter },
  }))
  const message = 'It is read as one column, but another delimiter would split its rows evenly.'
  return choices.length > 0
    ? [{ level: 'warning', message, examples: textsOf(head, rows.slice(0, 3)), choices }]
    : []
}

export function topNotices(top: Top): Notice[] {
  return [aboutDelimiter, aboutHeader, aboutSubheadings, aboutTitles, aboutFewNames, aboutQuoting].flatMap(
    (about) => about(top),
  )
}
