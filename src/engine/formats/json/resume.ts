// Where a value that does not parse is taken to end. That depends only on the text from its start on, so that a cut
// cannot change it. Each function gives -1 if it needs more text.

import { isSpace, type Padded, SPACE, TAB } from '../../text/search.ts'
import type { JsonPlan } from './plan.ts'
import { BACKSLASH, CLOSE_OBJECT, closes, COMMA, OPEN_OBJECT, opens, QUOTE, skipSpace } from './tokens.ts'

/** The next line that is indented like a record and can start one, or that closes what holds the records. */
export function resumeByIndent({ bytes }: Padded, start: number, { indent, lineEnd }: JsonPlan): number {
  const first = bytes[start]
  const second = bytes.indexOf(lineEnd, start) + 1
  for (let line = second; line > 0; line = bytes.indexOf(lineEnd, line) + 1) {
    let at = line
    while (bytes[at] === SPACE || bytes[at] === TAB) at++
    if (at >= bytes.length) return -1
    const byte = bytes[at]
    if (at - line > indent || isSpace(byte)) continue
    // With no indent, a record's own last line looks the same, unless the record has only one.
    const closesAll = closes(byte) && (at - line < indent || (indent === 0 && line === second))
    const canStart =
      !closes(byte) && (!opens(first) || byte === first || byte === COMMA || byte === OPEN_OBJECT)
    if (closesAll || (canStart && at - line === indent)) return at
  }
  return -1
}

const BETWEEN_RECORDS = Buffer.from('},{"').readInt32LE()

/** Matches brackets and checks nothing else. An object that seems to follow a comma in an object is the next record. */
export function resumeByBrackets({ bytes, view }: Padded, start: number, lineEnd: number): number {
  const open: number[] = []
  for (let at = start, inString = false; at < bytes.length; at++) {
    const byte = bytes[at]
    if (inString) {
      if (byte === BACKSLASH) at++
      else if (byte === QUOTE || byte === lineEnd) inString = false
      else if (byte === CLOSE_OBJECT && at + 4 > bytes.length) return -1
      else if (view.getInt32(at, true) === BETWEEN_RECORDS) return at + 1
    } else if (byte === QUOTE) inString = true
    else if (opens(byte)) open.push(byte)
    else if (closes(byte)) {
      // A bracket of the other kind, with only an object open, belongs to the array around it.
      if (open.length === 0 || (open.length === 1 && open[0] === OPEN_OBJECT && byte !== CLOSE_OBJECT))
        return Math.max(at, start + 1)
      open.pop()
      if (open.length === 0) return at + 1
    } else if (open.length === 0 && (byte === COMMA || byte === lineEnd)) return at
    else if (byte === COMMA && open.at(-1) === OPEN_OBJECT) {
      if (bytes[skipSpace(view, at + 1, bytes.length)] === OPEN_OBJECT) return at
    }
  }
  return -1
}
