import { IntList } from '../../columns/int-list.ts'
import { CR, findByte, findEither, inEveryByte, isBomAt } from '../../text/search.ts'
import { counted } from '../../text/words.ts'
import { MAX_SET_ASIDE, type Remark, remark, type Scan, type ScanRequest } from '../text-format.ts'
import { type Fields, fieldsFor } from './fields.ts'
import { BACKSLASH, type Dialect, type Outcome, RowSplitter } from './row.ts'
import { BLOCK_ROWS, PlainSplitter } from './split-plain.ts'
import { unquoter } from './unquote.ts'

export interface DelimitedPlan extends Dialect {
  keys: string[]
  /** Whether a line that is a whole row by itself outweighs a quote in it. Much tab-separated text is never quoted. */
  linesWin: boolean
  isSheet: boolean
  /** The header's line, which files that were joined end to end repeat. Empty if a row could be the same. */
  header: Uint8Array
}

/** Bounds a scan's memory even when every row is far shorter than the header. */
const MAX_CELLS = 1 << 24

class DelimitedScanner {
  private readonly plain: PlainSplitter
  private readonly bounds: Int32Array

  readonly rowStarts: IntList
  readonly rowEnds: IntList
  readonly setAside: Scan['setAside'] = []
  readonly padded: number[] = []
  readonly remarks = new Map<string, Remark>()
  position = 0
  lineCount = 0
  full = false

  private readonly request: ScanRequest
  private readonly plan: DelimitedPlan
  readonly splitter: RowSplitter
  private nextQuote = -1
  private readonly width: number
  private readonly mayBeUsual: boolean
  readonly fields: Fields

  constructor(request: ScanRequest, plan: DelimitedPlan) {
    const { bytes, isLast } = request
    this.request = request
    this.plan = plan
    this.splitter = new RowSplitter(request, plan, isLast)
    this.width = plan.keys.length
    this.mayBeUsual = this.width > 1 && !plan.spaced && !plan.escapes
    this.plain = new PlainSplitter(request, plan, this.width)
    this.bounds = this.plain.bounds
    // With too few, every column's arrays would grow by copies.
    const expected = Math.ceil(Math.min((1.05 * bytes.length) / this.plain.rowBytes, MAX_CELLS / this.width))
    this.rowStarts = new IntList(expected)
    this.rowEnds = new IntList(expected)
    this.fields = fieldsFor(request, plan.keys, expected, this.splitter.quotedFields)
  }

  run(): void {
    while (this.position < this.request.bytes.length) {
      this.full = this.rowStarts.length * this.width > MAX_CELLS || this.setAside.length > MAX_SET_ASIDE
      if (this.full || !(this.takePlainBlock() || this.takeAnyBlock())) break
    }
  }

  /** The fast way, for rows that have no quotes and the right number of fields. Takes all of a block or none. */
  private takePlainBlock(): boolean {
    const { request, plan, position, width, bounds } = this
    const { bytes } = request
    if (request.refused.size > 0 || plan.spaced) return false
    if (this.nextQuote < position)
      this.nextQuote = plan.quote < 0 ? bytes.length : findByte(request, position, plan.quote)
    const rowCount = this.plain.split(position, this.nextQuote)
    const soonQuoted = rowCount < 16 && this.nextQuote - bounds[rowCount * width] < 2 * this.plain.rowBytes
    if (rowCount === 0 || soonQuoted) return false

    const lastGap = bounds[width] - position > 1 && bytes[bounds[width] - 2] === CR ? 2 : 1
    if (!this.listPlainRows(rowCount, lastGap)) return false
    this.rowStarts.length = this.rowEnds.length += rowCount
    this.fields.add({ bounds, rowCount, fieldInts: 1, lastGap })
    this.position = bounds[rowCount * width]
    this.lineCount += rowCount
    return true
  }

  /** Writes the block's rows after the lists' ends. False if any needs the whole grammar. */
  private listPlainRows(rowCount: number, lastGap: number): boolean {
    const { bounds, width } = this
    const { bytes } = this.request
    const { lineEnd } = this.plan
    const first = this.rowStarts.length
    const starts = this.rowStarts.withRoomFor(rowCount)
    const ends = this.rowEnds.withRoomFor(rowCount)
    for (let row = 0; row < rowCount; row++) {
      const start = bounds[row * width]
      const next = bounds[(row + 1) * width]
      const end = next - lastGap
      if (end - start < width || bytes[next - 1] !== lineEnd || bytes[end - 1] === CR) return false
      if ((lastGap === 2 && bytes[end] !== CR) || this.isHeader(start, end) || isBomAt(bytes, start))
        return false
      starts[first + row] = start
      ends[first + row] = end
    }
    return true
  }

  /** Says whether scanning can go on. */
  private takeAnyBlock(): boolean {
    const {
      request: { bytes },
      splitter,
      bounds,
    } = this
    const stride = this.width * 2
    const mostRows = Math.min(BLOCK_ROWS, Math.floor(bounds.length / stride))
    let rowCount = 0
    let finished = true
    for (let tried = 0; tried < mostRows && this.position < bytes.length; tried++) {
      splitter.strayQuotes = 0
      const outcome = this.splitRow(rowCount * stride)
      finished = outcome !== 'unfinished'
      if (!finished) break
      if (outcome === 'unclosed-quote' || splitter.strayQuotes > 0) this.noteBackslash()
      if (outcome === 'unclosed-quote') this.refuse('A quoted field is not closed.')
      else if (this.acceptRow(rowCount * stride)) rowCount++
      this.position = splitter.next
      this.lineCount += splitter.innerLineEnds + Number(bytes[splitter.next - 1] === this.plan.lineEnd)
    }
    this.fields.add({ bounds, rowCount, fieldInts: 2, lastGap: 0 })
    return finished
  }

  private splitRow(at: number): Outcome {
    const { splitter, position, plan } = this
    const width = plan.keys.length
    const isUsual = this.mayBeUsual && splitter.splitUsual(position, this.bounds, at, width)
    if (isUsual && splitter.innerLineEnds === 0) return 'row'
    const outcome = isUsual ? 'row' : splitter.split(position, this.bounds, at, width)
    if (outcome === 'unfinished' || width === 1) return outcome
    const spansLines = splitter.innerLineEnds > 0
    if (outcome === 'row' && !spansLines) return outcome
    if (!this.areWholeRows(position, splitter.end)) return outcome
    if (plan.linesWin || spansLines) remark(this.remarks, plan.linesWin ? 'literal' : 'joined', position)
    return plan.linesWin ? splitter.split(position, this.bounds, at, width, -1) : outcome
  }

  /** For a row whose quotes are amiss. The head may have had no such row to learn from. */
  private noteBackslash(): void {
    const { request, plan, position, splitter } = this
    const row = request.bytes.subarray(position, splitter.end)
    if (plan.escapes === undefined && row.includes(Buffer.of(BACKSLASH, plan.quote)))
      remark(this.remarks, 'backslash', position)
  }

  /** Whether each line of the range has just the delimiters of a row. */
  private areWholeRows(start: number, end: number): boolean {
    const { bytes, view } = this.request
    const { delimiter, lineEnd } = this.plan
    for (let at = start, fields = 1; at < end || fields > 1; at++, fields++) {
      at = findEither(view, at, end, inEveryByte(delimiter), inEveryByte(lineEnd))
      if (at < end && bytes[at] === delimiter) continue
      if (fields !== this.width) return false
      fields = 0
    }
    return true
  }

  private acceptRow(at: number): boolean {
    const { fieldCount, filledCount, start, end } = this.splitter
    const {
      position,
      request: { refused },
    } = this
    const width = this.width
    // With one column, an empty line is how a missing value is written.
    if (filledCount === 0 && width > 1) {
      remark(this.remarks, 'empty', position)
      return false
    }
    if (this.isHeader(start, end)) {
      remark(this.remarks, 'header', position)
      return false
    }
    if (filledCount > width)
      return this.refuse(
        `It has ${counted(fieldCount, 'field')}, but the table has ${counted(width, 'column')}.`,
      )
    if (refused.has(position)) return this.refuse(refused.get(position)!)
    if (start > position) remark(this.remarks, 'mark', position)
    if (fieldCount < width) {
      this.bounds.fill(0, at + fieldCount * 2, at + width * 2)
      remark(this.remarks, 'short', position)
      this.padded.push(this.rowStarts.length)
    }
    this.rowStarts.push(position)
    this.rowEnds.push(end)
    return true
  }

  private isHeader(start: number, end: number): boolean {
    const { header } = this.plan
    const { bytes } = this.request
    if (end - start !== header.length || header.length === 0) return false
    let at = 0
    while (at < header.length && bytes[start + at] === header[at]) at++
    return at === header.length
  }

  private refuse(reason: string): false {
    this.setAside.push({ start: this.position, end: this.splitter.end, reason })
    return false
  }
}

export function scanDelimited(request: ScanRequest, plan: DelimitedPlan): Scan {
  const scanner = new DelimitedScanner(request, plan)
  scanner.run()
  const { rowStarts, rowEnds, setAside, padded, remarks, lineCount, full, position } = scanner
  const columns = plan.keys.map((key, index) => ({
    key,
    build: () => ({
      ...scanner.fields.columnAt(index),
      lists: [],
      verbatim: scanner.splitter.quotedFields[index] ? undefined : ('bare' as const),
    }),
  }))
  const unescape = unquoter(plan)
  return {
    columns,
    rowStarts,
    rowEnds,
    setAside,
    padded,
    remarks,
    repeated: request.repeated,
    consumed: position,
    full,
    lineCount,
    state: '',
    unescape,
    isSheet: plan.isSheet,
  }
}
