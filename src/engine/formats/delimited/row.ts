import {
  BOM_BYTES,
  CR,
  findByte,
  findEither,
  inEveryByte,
  isBomAt,
  isSpace,
  type Padded,
  SPACE,
} from '../../text/search.ts'

export interface Dialect {
  delimiter: number
  /** -1 for none. */
  quote: number
  /** LF, which any number of CRs may precede, or another byte. */
  lineEnd: number
  /** Whether a space follows each delimiter, as in `a, b`. If the delimiter is a space, any number may. */
  spaced: boolean
  /** Whether a backslash within quotes makes text of a quote or a backslash, as Spark and MySQL write. */
  escapes?: boolean
}

/** Of a workbook's sheets. The record separator leaves line breaks to the cells, so a line's number is its row's. */
export const SHEET_DIALECT: Dialect = { delimiter: 0x2c, quote: 0x22, lineEnd: 0x1e, spaced: false }

export type Outcome = 'row' | 'unfinished' | 'unclosed-quote'

export const BACKSLASH = 0x5c
const UNFINISHED = -1
const UNCLOSED = -2

/** Splits one row at a time, by the whole grammar. Fields keep their quotes. */
export class RowSplitter {
  /** These describe the row last split. */
  fieldCount = 0
  /** The number of fields up to the last that is not empty. */
  filledCount = 0
  /** Where the row's text starts and ends, and where the next row starts. */
  start = 0
  end = 0
  next = 0
  /** Those within its quotes. */
  innerLineEnds = 0
  strayQuotes = 0
  /** The places of the fields that began with a quote in any row so far. */
  readonly quotedFields: boolean[] = []

  private readonly source: Padded
  private readonly dialect: Dialect
  private readonly isLast: boolean

  constructor(source: Padded, dialect: Dialect, isLast: boolean) {
    this.source = source
    this.dialect = dialect
    this.isLast = isLast
  }

  /** Writes the start and end of up to `width` fields into `bounds`, from `at`. */
  split(
    rowStart: number,
    bounds: Int32Array,
    at: number,
    width: number,
    quote = this.dialect.quote,
  ): Outcome {
    this.innerLineEnds = 0
    const { bytes, view } = this.source
    const { delimiter, lineEnd, spaced } = this.dialect
    const length = bytes.length
    const delimiters = inEveryByte(delimiter)
    const lineEnds = inEveryByte(lineEnd)
    let filledCount = 0
    this.start = isBomAt(bytes, rowStart) ? rowStart + BOM_BYTES : rowStart
    for (let field = 0, start = this.start; ; field++) {
      if (spaced) start = this.afterSpace(start, field)
      const first = view.getUint8(start)
      if (first === this.dialect.quote && field < width) this.quotedFields[field] = true
      const stop =
        first === quote && start < length
          ? this.quotedFieldEnd(start)
          : findEither(view, start, length, delimiters, lineEnds)
      if (stop === UNCLOSED) return this.giveUpLine(rowStart)
      if (stop === UNFINISHED || (stop === length && !this.isLast)) return 'unfinished'
      const endsRow = stop === length || bytes[stop] === lineEnd
      const end = endsRow ? this.withoutReturns(start, stop) : stop
      if (field < width) {
        bounds[at + field * 2] = start
        bounds[at + field * 2 + 1] = end
      }
      if (end > start && !(field === 0 && endsRow && this.isBlank(start, end))) filledCount = field + 1
      start = stop + 1
      if (!endsRow) continue
      const endsInPadding = spaced && delimiter === SPACE && field > 0 && filledCount <= field
      this.fieldCount = endsInPadding ? field : field + 1
      this.filledCount = filledCount
      this.end = end
      this.next = Math.min(start, length)
      return 'row'
    }
  }

  /**
   * The quick way, for a row of just `width` fields, at least two, whose quotes are as programs write them. False for
   * any other, of which `split` must then make sense. It gives `width` as `filledCount`.
   */
  splitUsual(rowStart: number, bounds: Int32Array, at: number, width: number): boolean {
    const { bytes, view } = this.source
    const { delimiter, quote, lineEnd } = this.dialect
    const length = bytes.length
    const lineEnds = inEveryByte(lineEnd)
    let innerLineEnds = 0
    let stop = (rowStart - 1) | 0
    for (let field = 0; field < width; field++) {
      if (field > 0 && view.getUint8(stop) !== delimiter) return false
      const start = (stop + 1) | 0
      if (view.getUint8(start) === quote) {
        this.quotedFields[field] = true
        for (stop = start; ;) {
          stop = findEither(view, (stop + 1) | 0, length, inEveryByte(quote), lineEnds)
          if (stop === length) return false
          if (view.getUint8(stop) === lineEnd) innerLineEnds++
          else if (view.getUint8((stop = (stop + 1) | 0)) !== quote) break
        }
      } else stop = findEither(view, start, length, inEveryByte(delimiter), lineEnds)
      if (stop >= length) return false
      bounds[at + field * 2] = start
      bounds[at + field * 2 + 1] = stop
    }
    if (lineEnd !== CR && bytes[stop] === CR) stop++
    if (bytes[stop] !== lineEnd) return false
    const last = at + width * 2 - 1
    this.end = bounds[last] = this.withoutReturns(bounds[last - 1], stop)
    this.start = rowStart
    this.next = stop + 1
    this.innerLineEnds = innerLineEnds
    this.fieldCount = this.filledCount = width
    // A row of nothing but delimiters is no row.
    return this.end - rowStart >= width && !isBomAt(bytes, rowStart)
  }

  private afterSpace(start: number, field: number): number {
    const { bytes } = this.source
    if (this.dialect.delimiter !== SPACE) return field > 0 && bytes[start] === SPACE ? start + 1 : start
    while (bytes[start] === SPACE) start++
    return start
  }

  private isEscaped(at: number): boolean {
    let first = at
    while (this.source.bytes[first - 1] === BACKSLASH) first--
    return (at - first) % 2 === 1
  }

  private isBlank(start: number, end: number): boolean {
    while (start < end && isSpace(this.source.bytes[start])) start++
    return start === end
  }

  private withoutReturns(start: number, end: number): number {
    while (end > start && this.source.bytes[end - 1] === CR) end--
    return end
  }

  /** Only the first line is given up, so that one missing quote does not swallow the rows after it. */
  private giveUpLine(rowStart: number): Outcome {
    const stop = findByte(this.source, rowStart, this.dialect.lineEnd)
    this.innerLineEnds = 0
    this.end = this.withoutReturns(rowStart, stop)
    this.next = Math.min(stop + 1, this.source.bytes.length)
    return 'unclosed-quote'
  }

  private quotedFieldEnd(start: number): number {
    const { bytes, view } = this.source
    const { delimiter, quote, lineEnd, escapes } = this.dialect
    for (let at = start + 1; ;) {
      at = findEither(view, at, bytes.length, inEveryByte(quote), inEveryByte(lineEnd)) + 1
      if (at > bytes.length) return this.isLast ? UNCLOSED : UNFINISHED
      if (bytes[at - 1] === lineEnd) {
        this.innerLineEnds++
        continue
      }
      if (escapes && this.isEscaped(at - 1)) continue
      if (at === bytes.length || bytes[at] === delimiter) return at
      if (bytes[at] === quote) {
        at++
        continue
      }
      let stop = at
      while (stop < bytes.length && bytes[stop] === SPACE) stop++
      if (bytes[stop] === delimiter) return stop
      while (lineEnd !== CR && stop < bytes.length && bytes[stop] === CR) stop++
      if (stop === bytes.length || bytes[stop] === lineEnd) return stop
      return findByte(this.source, start, lineEnd) < at ? UNCLOSED : this.strayQuotedFieldEnd(at)
    }
  }

  /** After a stray quote, the field ends on its line: where its quotes pair up, or where a quote closes it. */
  private strayQuotedFieldEnd(from: number): number {
    const { bytes } = this.source
    const { delimiter, quote, lineEnd } = this.dialect
    this.strayQuotes++
    let paired = true
    let afterQuote = false
    for (let at = from; ; at++) {
      if (at === bytes.length && !this.isLast) return UNFINISHED
      const endsLine = at === bytes.length || bytes[at] === lineEnd
      if ((endsLine || bytes[at] === delimiter) && (paired || afterQuote)) return at
      if (endsLine) return UNCLOSED
      if (bytes[at] !== CR) afterQuote = bytes[at] === quote
      if (bytes[at] === quote) paired = !paired
    }
  }
}
