import { numberInAmount } from '../../columns/amounts.ts'
import { MISSING_MARKERS } from '../../columns/content.ts'
import { openReadings, parserFor } from '../../columns/readings.ts'
import { MISFIT } from '../../columns/traits.ts'
import { mostCommon } from './sample.ts'

export interface Table {
  /** How many of the rows are titles above the table. */
  titleRows: number
  /** Whether the table's first row holds names. It is `likely` where only text lies below, and `doubtful` where it looks like data too. */
  header: 'certain' | 'likely' | 'doubtful' | 'absent'
}

const MOST_SUBHEADINGS = 4
const MOST_PREAMBLE_ROWS = 40
const PARSERS = openReadings({}).flatMap(([, readings]) => readings.map((reading) => parserFor(reading, {})))

function isFilled(field: string | undefined): field is string {
  return Boolean(field) && !MISSING_MARKERS.includes(field!)
}

/** Clock times, IP addresses and the like, e-mail addresses, URLs, paths, and the times of logs. */
const UNLIKE_A_NAME =
  /^(\d+([:.]\d+){2,}|\d+:\d\d|\S+@\S+\.\w+|\w+:\/\/.*|\/\w+\/.*|\[[^\]]*\d:\d\d:\d\d[^\]]*\])$/

export function isValue(field: string): boolean {
  if (UNLIKE_A_NAME.test(field)) return true
  const bytes = Buffer.from(numberInAmount(field) ?? field)
  return PARSERS.some((parse) => parse(bytes, 0, bytes.length) !== MISFIT)
}

function judgeHeader([first, ...below]: string[][]): Table['header'] {
  let [namesOverValues, gapsOverValues, repeats] = [0, 0, 0]
  const holdsValue = first.map((field) => isFilled(field) && isValue(field))
  const values = first.filter((_, column) => holdsValue[column])
  for (const [column, field] of first.entries()) {
    if (holdsValue[column]) continue
    const under = below.map((row) => row[column]).filter(isFilled)
    const isOverValues = under.filter(isValue).length * 2 > under.length
    if (!isFilled(field)) gapsOverValues += Number(column > 0 && isOverValues)
    else if (isOverValues) namesOverValues++
    else if (under.filter((other) => other === field).length > 1) repeats++
    if (namesOverValues > values.length) return 'certain'
  }
  if (values.length === 0) return repeats + gapsOverValues > 0 ? 'doubtful' : 'likely'
  // pandas numbers the columns that have no name, and leaves the corner empty.
  if (first.length > 2 && first.every((field, column) => field === (column ? String(column - 1) : '')))
    return 'doubtful'
  // Years or dates across the top, as in `country,2019,2020`.
  const isSeries =
    values.length > 1 &&
    values.every(
      (value, index) => /^(19|20)\d\d(-|$)/.test(value) && (index === 0 || value > values[index - 1]),
    )
  const seriesBelow = below.some((row) => /^(19|20)\d\d(-|$)/.test(row[first.indexOf(values[0])] ?? ''))
  return isSeries && !seriesBelow ? 'doubtful' : 'absent'
}

/** How many rows below the header are units, codes or more names: text over values, or the one row with no label. */
export function countSubheadings(rows: string[][]): number {
  const count = rows.findIndex((row) => row.some((field) => isFilled(field) && isValue(field)))
  const areNames =
    count > 0 &&
    count <= MOST_SUBHEADINGS &&
    rows.length > count * 2 &&
    judgeHeader(rows.slice(count - 1)) === 'certain'
  if (areNames) return count
  const [first, ...below] = rows
  return Number(below.length >= 5 && first[0] === '' && below.every((row) => row[0]))
}

/** Whether the rows above an empty line tell about the table below it, as a bank statement's labels and values do. */
function isPreamble(above: string[][], below: string[][]): boolean {
  const filled = (row: string[]): number => row.filter(Boolean).length
  const shapeOf = (row: string[]): string =>
    String(row.flatMap((field, column) => (isValue(field) ? column : [])))
  const [names, ...rows] = below
  if (filled(names) < 2 || names.some(isValue) || judgeHeader(below) !== 'certain') return false
  const isNarrower = above.every((row) => filled(row) < filled(names))
  const shapes = new Set(rows.map(shapeOf).filter(Boolean))
  return (
    (isNarrower || (above.length <= rows.length && above.some((row) => row.some(isValue)))) &&
    above.length <= Math.max(5, rows.length) &&
    filled(names) >= mostCommon(rows.map(filled)) &&
    !above.some((row) => filled(row) >= filled(names) && shapes.has(shapeOf(row)))
  )
}

/** Finds where the table starts among a file's first rows that are not empty. `gaps` are those after an empty one. */
export function findTable(rows: string[][], mayHaveTitles = true, gaps: number[] = []): Table {
  const start = gaps.find(
    (at) =>
      mayHaveTitles &&
      at > 0 &&
      at <= MOST_PREAMBLE_ROWS &&
      at < rows.length &&
      isPreamble(rows.slice(0, at), rows.slice(at)),
  )
  const table = belowTitles(rows, mayHaveTitles)
  return start && start > table.titleRows ? { titleRows: start, header: 'certain' } : table
}

function belowTitles(rows: string[][], mayHaveTitles: boolean): Table {
  const filled = rows.map((row) => row.filter(Boolean).length)
  const usual = mostCommon(filled.filter((count) => count > 1).reverse())
  const usualWidth = mostCommon(rows.map((row) => row.length).reverse())
  const isTitle = (row: string[], index: number): boolean => {
    // An index column's header is often empty, as in `,value`.
    if (row.length > 1 && !row[0] && row.slice(1).every(Boolean)) return false
    // PowerShell names the type of its objects.
    if (filled[index] <= 1) return usual > 1 || (index === 0 && /^#TYPE \S+$/.test(row[0]))
    // A label and its value. A sparse row with more than that is likelier the top of a header.
    const isNarrow = row.length < usualWidth
    return (filled[index] === 2 && (usual > 4 || isNarrow)) || row[0].startsWith(isNarrow ? '#' : '# ')
  }
  const titleRows = mayHaveTitles
    ? Math.max(
        0,
        rows.findIndex((row, index) => !isTitle(row, index)),
      )
    : 0
  const header = judgeHeader(rows.slice(titleRows))
  if (titleRows === 0 || header !== 'absent') return { titleRows, header }
  // With no header below them, sparse first rows are data, unless they are plainly a line of prose or a comment.
  const areProse = rows.slice(0, titleRows).every((row) => row.length === 1 && !isValue(row[0]))
  return areProse ? { titleRows, header } : { titleRows: 0, header: judgeHeader(rows) }
}
