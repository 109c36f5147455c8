import { ARENA, TABLE_BYTES, unfilled } from '../../columns/arena.ts'
import { IntList } from '../../columns/int-list.ts'
import { countByte, CR, findByte, findEither, inEveryByte, isBomAt } from '../../text/search.ts'
import { counted } from '../../text/words.ts'
import { MAX_SET_ASIDE, type Remark, remark, type Scan, type ScanRequest } from '../text-format.ts'
import { type Fields, fieldsFor } from './fields.ts'
import { BACKSLASH, type Dialect, type Outcome, RowSplitter } from './row.ts'
import { unquoter } from './unquote.ts'

export interface DelimitedPlan extends Dialect {
  keys: string[]
  /** Whether a line that is a whole row by itself outweighs a quote in it. Much tab-separated text is never quoted. */
  linesWin: boolean
  isSheet: boolean
  /** The header's line, which files that were joined end to end repeat. Empty if a row could be the same. */
  header: Uint8Array
}

/** Rows are split a block at a time, and then coded column by column while the block is still in cache. */
const BLOCK_ROWS = 256
/** Bounds a scan's memory even when every row is far shorter than the header. */
const MAX_CELLS = 1 << 24

/** The most fields in a block. */
const BLOCK_FIELDS = 1 << 19
/** One counter holds the place for the next field's start in its low bits, and the line ends found above them. */
const PLACE_BITS = 22
const PLACE_MASK = (1 << PLACE_BITS) - 1

/**
 * Writes where each field starts, for text with no quotes. The arena begins with what each byte adds to the counter.
 * Each byte overwrites the next free place and only a separator moves on, so there is no branch to guess wrong.
 */
function splitPlain(text: DataView, from: number, limit: number, firstPlace: number): number {
  const memory = ARENA
  let counter = (firstPlace + 4) | 0
  memory.setInt32(firstPlace, from, true)
  for (
    let at = from | 0, last = (limit - 4) | 0;
    at <= last && counter < BLOCK_ROWS << PLACE_BITS;
    at = (at + 4) | 0
  ) {
    const word = text.getInt32(at, true)
    memory.setInt32(counter & PLACE_MASK, (at + 1) | 0, true)
    counter = (counter + memory.getInt32((word & 0xff) << 2, true)) | 0
    memory.setInt32(counter & PLACE_MASK, (at + 2) | 0, true)
    counter = (counter + memory.getInt32((word >>> 6) & 0x3fc, true)) | 0
    memory.setInt32(counter & PLACE_MASK, (at + 3) | 0, true)
    counter = (counter + memory.getInt32((word >>> 14) & 0x3fc, true)) | 0
    memory.setInt32(counter & PLACE_MASK, (at + 4) | 0, true)
    counter = (counter + memory.getInt32((word >>> 22) & 0x3fc, true)) | 0
  }
  return counter
}

class DelimitedScanner {
  /** The first array of a fresh arena, so that its places fit the counter. */
  private readonly bounds = unfilled(Int32Array, BLOCK_FIELDS)

  readonly rowStarts = new IntList()
  readonly rowEnds = new IntList()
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
  readonly fields: Fields

  constructor(request: ScanRequest, plan: DelimitedPlan) {
    const { bytes, isLast } = request
    this.request = request
    this.plan = plan
    this.splitter = new RowSplitter(request, plan, isLast)
    // It must hold some rows, however wide, or every column's arrays grow by copies.
    const sample = Math.min(bytes.length, Math.max(1 << 15, plan.keys.length << 8))
    const likelyRows = (1.05 * countByte(bytes, 0, sample, plan.lineEnd) * bytes.length) / (sample + 1)
    const expected = Math.ceil(Math.min(likelyRows, MAX_CELLS / plan.keys.length))
    this.width = plan.keys.length
    this.fields = fieldsFor(request, plan.keys, expected)
    const steps = new Int32Array(ARENA.buffer, 0, TABLE_BYTES / 4).fill(0)
    steps[plan.delimiter] = 4
    steps[plan.lineEnd] = 4 + (1 << PLACE_BITS)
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
    const limit = Math.min(this.nextQuote, position + BLOCK_FIELDS - 8)
    const counter = splitPlain(request.view, position, limit, bounds.byteOffset)
    const rowCount = counter >>> PLACE_BITS
    const soonQuoted = limit === this.nextQuote && rowCount < 16
    if (rowCount === 0 || soonQuoted || bounds.byteOffset + rowCount * width * 4 >= (counter & PLACE_MASK))
      return false

    const lastGap = bounds[width] - position > 1 && bytes[bounds[width] - 2] === CR ? 2 : 1
    for (let row = 0; row < rowCount; row++) {
      const next = bounds[(row + 1) * width]
      const isEmpty = next - bounds[row * width] < width + lastGap
      if (isEmpty || bytes[next - 1] !== plan.lineEnd || bytes[next - 1 - lastGap] === CR) return false
      if (lastGap === 2 && bytes[next - 2] !== CR) return false
      if (this.isHeader(bounds[row * width], next - lastGap) || isBomAt(bytes, bounds[row * width]))
        return false
    }
    for (let row = 0; row < rowCount; row++) {
      this.rowStarts.push(bounds[row * width])
      this.rowEnds.push(bounds[(row + 1) * width] - lastGap)
    }
    this.fields.add({ bounds, rowCount, fieldInts: 1, lastGap })
    this.position = bounds[rowCount * width]
    this.lineCount += rowCount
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
    const outcome = splitter.split(position, this.bounds, at, width)
    if (outcome === 'unfinished' || width === 1 || (outcome === 'row' && !splitter.hasQuotes)) return outcome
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
      cells: scanner.fields.cellsOf(index),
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
