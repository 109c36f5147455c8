// Finds where pieces of JSON end, and checks them on the way. Each function gives the offset after its piece, or one
// of the two faults. `view` is padded, and whatever lies past `end` is left over from other text.

import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { isDigit } from '../../columns/traits.ts'
import { firstMarked, firstOfEight, isSpace, otherThanDigits, wordOf } from '../../text/search.ts'

export const QUOTE = 0x22
export const COMMA = 0x2c
const MINUS = 0x2d
const COLON = 0x3a
export const OPEN_ARRAY = 0x5b
export const BACKSLASH = 0x5c
export const CLOSE_ARRAY = 0x5d
export const LETTER_N = 0x6e
const LETTER_U = 0x75
export const OPEN_OBJECT = 0x7b
export const CLOSE_OBJECT = 0x7d
const PLUS = 0x2b
const DOT = 0x2e
const ZERO = 0x30
const LETTER_E = 0x65
const LETTER_T = 0x74

const NULL = wordOf('null')
const TRUE = wordOf('true')
const FALS = wordOf('fals')
/** Python writes these for floats that JSON lacks. */
const NOT_FINITE = ['NaN', 'Infinity', '-Infinity']
const SHOWN_LETTERS = 20

/** The text ends before the piece does. */
export const UNFINISHED = -1
export const MALFORMED = -2

/** What the functions here noticed last. */
export const noticed = { fault: '', halfCharacter: false, escape: false }

export function malformed(at: number, end: number, fault: string): number {
  noticed.fault = fault
  return at >= end ? UNFINISHED : MALFORMED
}

export function tooDeep(): SluiceError {
  return new SluiceError('limit', `Its values nest past the limit of ${LIMITS.nesting} levels.`)
}

export function opens(byte: number): boolean {
  return byte === OPEN_OBJECT || byte === OPEN_ARRAY
}

export function closes(byte: number): boolean {
  return byte === CLOSE_OBJECT || byte === CLOSE_ARRAY
}

export function skipSpace(view: DataView, from: number, end: number): number {
  let at = from
  while (at < end && isSpace(view.getUint8(at))) at++
  return at
}

/** Marks the first quote, backslash or control character of a word. */
export function specialBytes(text: number): number {
  return (
    (((text ^ 0x02020202) - 0x21212121) | 0 | (((text ^ 0x5c5c5c5c) - 0x01010101) | 0)) & ~text & 0x80808080
  )
}

const HEX = Int32Array.from({ length: 256 }, (_, byte) =>
  /[\da-f]/i.test(String.fromCharCode(byte)) ? parseInt(String.fromCharCode(byte), 16) : -1,
)
/** What each letter after a backslash stands for, or 0. */
export const ESCAPED = new Uint8Array(256)
for (const letter of '"\\/bfnrt') ESCAPED[letter.charCodeAt(0)] = JSON.parse(`"\\${letter}"`).charCodeAt(0)

/** The unit of the `\uXXXX` at `at`. Negative if there is none. */
export function unitAt(view: DataView, at: number): number {
  if (view.getUint16(at, true) !== (BACKSLASH | (LETTER_U << 8))) return -1
  const digits = view.getInt32(at + 2, true)
  return (
    (HEX[digits & 0xff] << 12) |
    (HEX[(digits >> 8) & 0xff] << 8) |
    (HEX[(digits >> 16) & 0xff] << 4) |
    HEX[digits >>> 24]
  )
}

export function isSurrogate(unit: number): boolean {
  return unit >> 11 === 0x1b
}

export function arePair(high: number, low: number): boolean {
  return high >> 10 === 0x36 && low >> 10 === 0x37
}

function unicodeEscapeEnd(view: DataView, at: number, end: number): number {
  const unit = unitAt(view, at)
  if (unit < 0) {
    let stop = at + 1
    if (view.getUint8(stop) === LETTER_U) for (stop++; HEX[view.getUint8(stop)] >= 0;) stop++
    return malformed(stop, end, 'A backslash in a string starts no escape.')
  }
  if (!isSurrogate(unit)) return at + 6
  if (arePair(unit, unitAt(view, at + 6))) return at + 12
  noticed.halfCharacter = true
  return at + 6
}

/** `from` is at its opening quote. */
export function stringEnd(view: DataView, from: number, end: number): number {
  for (let at = (from + 1) | 0; at < end;) {
    const first = specialBytes(view.getInt32(at, true))
    const second = specialBytes(view.getInt32((at + 4) | 0, true))
    if ((first | second) === 0) {
      at = (at + 8) | 0
      continue
    }
    at = (at + firstOfEight(first, second)) | 0
    if (at >= end) break
    const byte = view.getUint8(at)
    if (byte === QUOTE) return (at + 1) | 0
    if (byte !== BACKSLASH)
      return malformed(at, end, 'A string is not closed on its line, or holds a control character.')
    noticed.escape = true
    at = ESCAPED[view.getUint8(at + 1)] === 0 ? unicodeEscapeEnd(view, at, end) : (at + 2) | 0
    if (at < 0) return at
  }
  return UNFINISHED
}

function digitsEnd(view: DataView, from: number, end: number): number {
  for (let at = from | 0; at < end; at = (at + 8) | 0) {
    const first = otherThanDigits(view.getInt32(at, true))
    const second = otherThanDigits(view.getInt32((at + 4) | 0, true))
    if ((first | second) !== 0) return (at + firstOfEight(first, second)) | 0
  }
  return end
}

function badNumber(at: number, end: number): number {
  return malformed(at, end, 'A number is not written as JSON requires.')
}

/** `from` is after the whole part. */
function fractionEnd(view: DataView, from: number, end: number): number {
  let at = from
  if (view.getUint8(at) === DOT) {
    at = digitsEnd(view, at + 1, end)
    if (at <= from + 1) return badNumber(at, end)
  }
  if ((view.getUint8(at) | 0x20) !== LETTER_E) return at
  const sign = view.getUint8(at + 1)
  const digits = sign === PLUS || sign === MINUS ? at + 2 : at + 1
  at = digitsEnd(view, digits, end)
  return at > digits ? at : badNumber(at, end)
}

function otherWordEnd(view: DataView, from: number, end: number): number {
  let [at, letters] = [from, '']
  for (; at < end && letters.length < SHOWN_LETTERS; at++) {
    const letter = String.fromCharCode(view.getUint8(at))
    if (!/[\w+.-]/.test(letter)) break
    letters += letter
  }
  if (NOT_FINITE.includes(letters)) return at
  return malformed(at, end, letters ? `“${letters}” is no JSON value.` : 'A value is missing or is not JSON.')
}

function wordEnd(view: DataView, at: number, end: number): number {
  const letters = view.getInt32(at, true)
  if (letters === NULL || letters === TRUE) return (at + 4) | 0
  return letters === FALS && view.getUint8(at + 4) === LETTER_E ? (at + 5) | 0 : otherWordEnd(view, at, end)
}

/** For a number or a word, whose first byte is `first`. The result may lie past `end`. */
export function bareEnd(view: DataView, from: number, end: number, first: number): number {
  if (first > COLON && first <= LETTER_T) return wordEnd(view, from, end)
  const digits = (from + (((first ^ MINUS) - 1) >>> 31)) | 0
  const lead = view.getUint8(digits)
  if (!isDigit(lead)) return otherWordEnd(view, from, end)
  const at = digitsEnd(view, digits, end)
  // True for a zero with more digits after it.
  if ((((lead ^ ZERO) - 1) & (digits + 1 - at)) < 0) return badNumber(digits + 1, end)
  const next = view.getUint8(at)
  return (next | 0x20) === LETTER_E || next === DOT ? fractionEnd(view, at, end) : at
}

/** The end of an integer of up to 4 bytes that has a comma after it, or else 0. It is the quick way for most numbers. */
export function shortIntegerEnd(view: DataView, at: number, first: number): number {
  const rest = view.getInt32((at + 1) | 0, true)
  const marks = otherThanDigits(rest)
  const more = firstMarked(marks)
  const isNegative = ((first ^ MINUS) - 1) >>> 31
  const lead = (((first | (rest << 8)) >> (isNegative << 3)) & 0xff) ^ ZERO
  const faults = (9 - lead) | more | ((lead - 1) & (isNegative - more))
  return faults >= 0 && ((rest >> (more << 3)) & 0xff) === COMMA ? (at + more + 1) | 0 : 0
}

/** `at` is where a key should be. */
export function keyEnd(view: DataView, at: number, end: number): number {
  return at < end && view.getUint8(at) === QUOTE
    ? stringEnd(view, at, end)
    : malformed(at, end, 'A key is missing, or has no double quotes.')
}

/** From the end of a key, or a fault, to the start of its value. */
export function valueStart(view: DataView, from: number, end: number): number {
  if (from < 0) return from
  const at = skipSpace(view, from, end)
  return at < end && view.getUint8(at) === COLON
    ? skipSpace(view, at + 1, end)
    : malformed(at, end, 'A key is not followed by a colon.')
}

export function missingComma(at: number, end: number, closer: number): number {
  return malformed(at, end, `A value is followed by neither a comma nor “${String.fromCharCode(closer)}”.`)
}

/** `depth` is the number of objects and arrays around it. */
export function valueEnd(view: DataView, from: number, end: number, depth: number): number {
  if (from < 0) return from
  if (from >= end) return UNFINISHED
  const first = view.getUint8(from)
  if (first === QUOTE) return stringEnd(view, from, end)
  if (!opens(first)) {
    const after = bareEnd(view, from, end, first)
    return after > end ? UNFINISHED : after
  }
  if (depth >= LIMITS.nesting) throw tooDeep()
  const closer = first === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY
  let at = skipSpace(view, from + 1, end)
  if (at < end && view.getUint8(at) === closer) return at + 1
  for (; ; at = skipSpace(view, at + 1, end)) {
    if (first === OPEN_OBJECT) at = valueStart(view, keyEnd(view, at, end), end)
    at = valueEnd(view, at, end, depth + 1)
    if (at < 0) return at
    at = skipSpace(view, at, end)
    if (at >= end) return UNFINISHED
    if (view.getUint8(at) === closer) return at + 1
    if (view.getUint8(at) !== COMMA) return missingComma(at, end, closer)
  }
}
