import { QUOTE } from '../formats/json/tokens.ts'
import { CR, firstMarked, inEveryByte, LF, SPACE, zeroBytes } from '../text/search.ts'

const QUOTES = inEveryByte(QUOTE)
const LINE_FEEDS = inEveryByte(LF)
const RETURNS = inEveryByte(CR)

/** The four bytes at a place, with zeros for those past the end of the view. */
function lastWord(view: DataView, at: number): number {
  let word = 0
  for (let place = view.byteLength - 1; place >= at; place--) word = (word << 8) | view.getUint8(place)
  return word
}

const wordAt = (view: DataView, at: number): number =>
  ((at + 4) | 0) <= view.byteLength ? view.getInt32(at, true) : lastWord(view, at)

/** Gives -1 if the text holds a quote, a line end or the delimiter. */
function putBare(
  to: DataView,
  first: number,
  from: DataView,
  start: number,
  end: number,
  signs: number,
): number {
  const shift = (first - start) | 0
  for (let at = start | 0; at < end; at = (at + 4) | 0) {
    const word = wordAt(from, at)
    to.setInt32((at + shift) | 0, word, true)
    const ends = zeroBytes(word ^ LINE_FEEDS) | zeroBytes(word ^ RETURNS)
    const marks = (ends | zeroBytes(word ^ QUOTES) | zeroBytes(word ^ signs)) & 0x80808080
    if (marks !== 0 && at + firstMarked(marks) < end) return -1
  }
  return (end + shift) | 0
}

function putQuoted(to: DataView, first: number, from: DataView, start: number, end: number): number {
  to.setUint8(first, QUOTE)
  let shift = (first + 1 - start) | 0
  for (let at = start | 0; at < end;) {
    const word = wordAt(from, at)
    to.setInt32((at + shift) | 0, word, true)
    const marks = zeroBytes(word ^ QUOTES) & 0x80808080
    if (marks === 0) at = (at + 4) | 0
    else if ((at = (at + firstMarked(marks) + 1) | 0) <= end) to.setUint8((at + shift++) | 0, QUOTE)
  }
  to.setUint8((end + shift) | 0, QUOTE)
  return (end + shift + 1) | 0
}

/**
 * Writes UTF-8 as a field of CSV or TSV, and gives the place after it. It may run up to 4 bytes past that.
 * `delimiters` is the delimiter `inEveryByte`. The text is quoted when `textToQuote` matches it.
 */
export function putDelimitedText(
  to: DataView,
  first: number,
  from: DataView,
  start: number,
  end: number,
  delimiters: number,
): number {
  const hasPlainEnds = start < end && from.getUint8(start) !== SPACE && from.getUint8(end - 1) !== SPACE
  const after = hasPlainEnds ? putBare(to, first, from, start, end, delimiters) : -1
  return after >= 0 ? after : putQuoted(to, first, from, start, end)
}
