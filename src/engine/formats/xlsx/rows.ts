import { damaged } from '../../bytes/faults.ts'
import { wordOf } from '../../text/search.ts'
import { Sink } from '../../text/sink.ts'
import { SHEET_DIALECT } from '../delimited/row.ts'
import { appendAscii, appendByte } from '../../text/append.ts'
import { columnLetters, SHEET_COLUMNS, SHEET_ROWS } from './grid.ts'
import { EXCEL_DIGITS, withoutNoise } from './number-text.ts'
import { serialText, type Shown } from './serials.ts'
import { appendContent, appendString, type SharedStrings } from './strings.ts'
import { tagNamed, type Tags } from './tags.ts'

const ROW_END = SHEET_DIALECT.lineEnd
const [COMMA, QUOTE, EQUALS, ZERO, MINUS, DOT] = [44, 34, 61, 48, 45, 46]
const [TYPE_BOOLEAN, TYPE_NUMBER, TYPE_STRING, LETTER_T] = [98, 110, 115, 116]
const [DATA, ROW, CELL, VALUE, FORMULA, INLINE] = ['sheetData', 'row', 'c', 'v', 'f', 'is'].map(tagNamed)
const THREE_BYTES = 0xffffff
const [VALUE_START, VALUE_END, CELL_END] = ['<v>', '</v>', '</c>'].map(wordOf)
const [INLINE_START, TEXT_START, TEXT_END, INLINE_END] = ['<is>', '<t>', '</t>', '/is>'].map(wordOf)
/** A few references can stand for much text, so a piece ends by its own size. */
const PIECE_BYTES = 4 << 20
/** Some programs write past Excel's last row. */
const LAST_ROW = 16 * SHEET_ROWS

/** What a sheet's cells refer to. */
export interface Lookups {
  strings: SharedStrings
  /** By a cell's style. */
  shown: Shown[]
  is1904: boolean
}

/** The whole number at the start of an attribute or a value, or NaN. */
function wholeNumberAt(bytes: Buffer, start: number): number {
  let number = 0
  let at = start
  for (; bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++) number = number * 10 + bytes[at] - ZERO
  return at === start ? NaN : number
}

function isPlainNumber(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at]
    if ((byte < ZERO || byte > ZERO + 9) && byte !== DOT && byte !== MINUS) return false
  }
  return true
}

/** Turns a worksheet's rows into comma-separated lines, in which text is always quoted. */
export class RowScanner {
  readonly sink = new Sink()
  /** The first and last columns that have held a value. */
  leftmost = SHEET_COLUMNS
  rightmost = -1
  /** The first cell whose formula has no stored result. */
  uncalculated?: string

  private readonly tags: Tags
  private readonly lookups: Lookups
  private readonly label: string
  /** The columns that every line has. */
  private readonly first: number
  private readonly last: number
  private lines = 0
  private row = 0
  private column = -1

  constructor(tags: Tags, lookups: Lookups, label: string, first = 0, last = 0) {
    this.tags = tags
    this.lookups = lookups
    this.label = label
    this.first = first
    this.last = last
  }

  /** Fills `sink` with whole rows, and says why it stopped. */
  scan(): 'ended' | 'full' | 'window' {
    const { tags, sink } = this
    sink.length = 0
    while (tags.next()) {
      if (tags.name === DATA && (tags.isEnd || tags.isEmpty)) return 'ended'
      if (tags.name !== ROW || tags.isEnd) continue
      const { start } = tags
      const { row } = this
      const { length } = sink
      if (!this.takeRow()) {
        tags.at = start
        sink.length = length
        this.row = row
        break
      }
      if (sink.length > PIECE_BYTES) return 'full'
    }
    return 'window'
  }

  fault(reason: string): Error {
    const place = this.column < 0 ? `after row ${this.row}` : `at cell ${this.cellName()}`
    return damaged(this.label, place, reason)
  }

  private cellName(): string {
    return columnLetters(Math.min(this.column, SHEET_COLUMNS)) + this.row
  }

  private repeat(byte: number, count: number): void {
    const { sink } = this
    sink.reserve(count)
    const { bytes } = sink
    for (let left = count; left > 0; left--) bytes[sink.length++] = byte
  }

  /** False if the window ends first. Rows that hold nothing become empty lines only once another row follows. */
  private takeRow(): boolean {
    const { tags, sink, first } = this
    const row = tags.reference ? wholeNumberAt(tags.window.bytes, tags.reference) : this.row + 1
    this.column = -1
    if (!(row > this.lines && row <= LAST_ROW)) throw this.fault('the next row has a number out of order')
    this.row = row
    // The column whose field the line has reached, or -1 before the line starts.
    let reached = -1
    for (let isOpen = !tags.isEmpty; isOpen;) {
      if (!tags.next()) return false
      if (tags.name === ROW) isOpen = false
      if (tags.name !== CELL || tags.isEnd) continue
      const column = this.takeColumn()
      if (tags.isEmpty) continue
      const { length } = sink
      if (reached < 0) this.repeat(ROW_END, row - 1 - this.lines)
      this.repeat(COMMA, column - (reached < 0 ? first : reached))
      const fieldStart = sink.length
      if (!this.takeUsualCell() && !this.takeCell()) return false
      if (sink.length === fieldStart) {
        sink.length = length
        continue
      }
      if (column <= reached) throw this.fault('it is out of order')
      if (column < first) throw this.fault('it lies outside the range that the sheet states')
      if (column < this.leftmost) this.leftmost = column
      reached = column
    }
    this.column = -1
    if (reached < 0) return true
    if (reached > this.rightmost) this.rightmost = reached
    this.repeat(COMMA, this.last - reached)
    appendByte(sink, ROW_END)
    this.lines = row
    return true
  }

  private takeColumn(): number {
    const { reference, window } = this.tags
    const { bytes } = window
    let number = 0
    for (let at = reference; reference > 0 && bytes[at] > 64 && number <= SHEET_COLUMNS; at++)
      number = number * 26 + (bytes[at] & 31)
    this.column = number > 0 ? number - 1 : this.column + 1
    if (this.column >= SHEET_COLUMNS) throw this.fault('no sheet has that column')
    return this.column
  }

  /** The fast way, for a cell that holds only `<v>…</v>` or `<is><t>…</t></is>`. False for any other. */
  private takeUsualCell(): boolean {
    const { tags } = this
    const { at, window } = tags
    const { view, bytes } = window
    const opening = view.getInt32(at, true)
    const isValue = (opening & THREE_BYTES) === VALUE_START
    if (!isValue && (opening !== INLINE_START || (view.getInt32(at + 4, true) & THREE_BYTES) !== TEXT_START))
      return false
    const start = at + (isValue ? 3 : 7)
    const end = tags.findLess(start)
    const next = end + (isValue ? 8 : 13)
    if (next > bytes.length || view.getInt32(next - 4, true) !== CELL_END) return false
    if (view.getInt32(end, true) !== (isValue ? VALUE_END : TEXT_END)) return false
    if (isValue) this.appendValue(tags.type, tags.style, start, end)
    else if (view.getInt32(end + 5, true) === INLINE_END) this.appendQuoted(start, end)
    else return false
    tags.at = next
    return true
  }

  /** Appends the field of the cell that has just started, if it has one. False if the window ends first. */
  private takeCell(): boolean {
    const { tags, sink } = this
    const { type, style } = tags
    const { length } = sink
    let contentStart = tags.at
    let formulaStart = -1
    let formulaEnd = -1
    for (;;) {
      if (!tags.next()) return false
      const { name, isEnd, isEmpty, start, at } = tags
      if (name === CELL) break
      if (!isEnd) contentStart = at
      if (name === INLINE && !isEnd) {
        sink.length = length
        if (!appendString(tags, sink)) return false
      } else if (isEnd || isEmpty) {
        const end = isEnd ? start : at
        if (name === VALUE && sink.length === length) this.appendValue(type, style, contentStart, end)
        else if (name === FORMULA) {
          formulaStart = contentStart
          formulaEnd = end
        }
      }
    }
    if (formulaStart >= 0 && sink.length === length) {
      this.uncalculated ??= this.cellName()
      this.appendQuoted(formulaStart, formulaEnd, true)
    }
    return true
  }

  private appendValue(type: number, style: number, start: number, end: number): void {
    const { bytes } = this.tags.window
    const { strings } = this.lookups
    const letter = type > 0 ? bytes[type] : TYPE_NUMBER
    // `str` is a formula's text, and `s` a shared string.
    if (letter === TYPE_STRING && bytes[type + 1] === LETTER_T) return this.appendQuoted(start, end)
    if (start === end) return
    if (letter === TYPE_NUMBER) return this.appendNumber(style, start, end)
    if (letter === TYPE_BOOLEAN && end - start === 1)
      return appendAscii(this.sink, bytes[start] === ZERO ? 'false' : 'true')
    // An error, a date in ISO 8601, or a boolean spelled out.
    if (letter !== TYPE_STRING) return this.appendQuoted(start, end)
    let index = wholeNumberAt(bytes, start)
    if (Number.isNaN(index)) index = parseInt(bytes.toString('latin1', start, end))
    if (!(index >= 0 && index < strings.count)) throw this.fault('its text is not among the shared strings')
    strings.append(index, this.sink)
  }

  private appendNumber(style: number, start: number, end: number): void {
    const { bytes, view } = this.tags.window
    const shown = this.lookups.shown[style > 0 ? wholeNumberAt(bytes, style) : 0] ?? 'number'
    if (shown === 'number' && end - start <= EXCEL_DIGITS + 1 && isPlainNumber(bytes, start, end))
      return this.sink.copy(view, start, end)
    const text = bytes.toString('latin1', start, end).trim()
    if (text === '') return
    if (Number.isNaN(Number(text))) return this.appendQuoted(start, end)
    const time = shown === 'number' ? null : serialText(Number(text), shown, this.lookups.is1904)
    appendAscii(this.sink, time ?? withoutNoise(text))
  }

  private appendQuoted(start: number, end: number, isFormula = false): void {
    const { sink } = this
    appendByte(sink, QUOTE)
    if (isFormula) appendByte(sink, EQUALS)
    appendContent(this.tags.window, start, end, sink)
    appendByte(sink, QUOTE)
  }
}
