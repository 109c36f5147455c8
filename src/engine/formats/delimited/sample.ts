import { LIMITS } from '../../../contract/limits.ts'
import { Sink } from '../../text/sink.ts'
import { shortened } from '../../text/words.ts'
import type { Head } from '../text-format.ts'
import { type Dialect, RowSplitter } from './row.ts'
import { unquoter } from './unquote.ts'

/** A head, or another piece of a file. */
export type Sampled = Pick<Head, 'bytes' | 'view' | 'complete' | 'decode'>

export interface SampleRow {
  start: number
  end: number
  next: number
  fieldCount: number
  filledCount: number
  /** Whether its quotes are as they should be. */
  clean: boolean
  /** Whether an empty row comes before it. */
  followsGap: boolean
}

const bounds = new Int32Array(LIMITS.columns * 2)
const sink = new Sink()

/** The first whole rows that are not empty. */
export function sampleRows(
  head: Omit<Sampled, 'decode'>,
  dialect: Dialect,
  from: number,
  limit: number,
): SampleRow[] {
  const splitter = new RowSplitter(head, dialect, head.complete)
  const rows: SampleRow[] = []
  for (let start = from; start < head.bytes.length && rows.length < limit; start = splitter.next) {
    splitter.strayQuotes = 0
    const outcome = splitter.split(start, bounds, 0, 0)
    if (outcome === 'unfinished') break
    const { end, next, fieldCount, filledCount, strayQuotes } = splitter
    const followsGap = start > (rows.at(-1)?.next ?? from)
    if (outcome === 'unclosed-quote')
      rows.push({ start, end, next, fieldCount: 0, filledCount: 0, clean: false, followsGap })
    else if (filledCount > 0)
      rows.push({ start, end, next, fieldCount, filledCount, clean: strayQuotes === 0, followsGap })
  }
  return rows
}

export function fieldsOf(head: Sampled, dialect: Dialect, row: SampleRow): string[] {
  new RowSplitter(head, dialect, head.complete).split(row.start, bounds, 0, LIMITS.columns)
  const unquote = unquoter(dialect)
  // A wide row is decoded much sooner as a whole, which serves where each byte is one character.
  const whole = head.decode(head.bytes.subarray(row.start, row.end))
  const isBytewise = whole.length === row.end - row.start
  return Array.from({ length: Math.min(row.fieldCount, LIMITS.columns) }, (_, field) => {
    const start = bounds[field * 2]
    const end = bounds[field * 2 + 1]
    if (isBytewise && head.bytes[start] !== dialect.quote)
      return whole.slice(start - row.start, end - row.start).trim()
    sink.length = 0
    unquote(head, start, end, sink)
    return head.decode(sink.written()).trim()
  })
}

const SHOWN_ROWS = 50

/** As a notice shows them. */
export function textsOf(head: Sampled, rows: SampleRow[]): string[] {
  return rows
    .slice(0, SHOWN_ROWS)
    .map(({ start, end }) => shortened(head.decode(head.bytes.subarray(start, end)), 300))
}

/** The most common of the numbers; the earliest of equally common ones. 0 if there are none. */
export function mostCommon(numbers: number[]): number {
  const groups = [...Map.groupBy(numbers, (number) => number)]
  return groups.sort((a, b) => b[1].length - a[1].length)[0]?.[0] ?? 0
}
