import { findByte, isSpace, type Padded } from '../../text/search.ts'

export const [LESS, GREATER, SLASH, BANG, QUESTION, EQUALS, AMPERSAND, DOUBLE_QUOTE, SINGLE_QUOTE] =
  Buffer.from('<>/!?=&"\'')
const [OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('[]')
export const CDATA_START = '<![CDATA['
export const CDATA_END = ']]>'

/** 1 for each byte that a name may hold. */
export const IN_NAME = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte > 0x7f || /[\w.:-]/.test(String.fromCharCode(byte)) ? 1 : 0,
)

export function startsWith(bytes: Buffer, at: number, text: string): boolean {
  for (let index = 0; index < text.length; index++)
    if (bytes[at + index] !== text.charCodeAt(index)) return false
  return true
}

function after(bytes: Buffer, from: number, terminator: string): number {
  const at = bytes.indexOf(terminator, from, 'latin1')
  return at < 0 ? -1 : at + terminator.length
}

/**
 * The end of the markup that starts at `at`, or -1 if it does not end. It finds the end of any markup, but checks
 * nothing, so the scanner uses it only for what is not a tag.
 */
export function markupEnd(source: Padded, at: number): number {
  const { bytes } = source
  if (bytes[at + 1] === QUESTION) return after(bytes, at + 2, '?>')
  if (startsWith(bytes, at, '<!--')) return after(bytes, at + 4, '-->')
  if (startsWith(bytes, at, CDATA_START)) return after(bytes, at + CDATA_START.length, CDATA_END)
  let inSubset = false
  for (at++; at < bytes.length; at++) {
    const byte = bytes[at]
    if (byte === DOUBLE_QUOTE || byte === SINGLE_QUOTE) at = findByte(source, at + 1, byte)
    else if (byte === OPEN_BRACKET || byte === CLOSE_BRACKET) inSubset = byte === OPEN_BRACKET
    else if (byte === GREATER && !inSubset) return at + 1
    else if (byte === LESS && (bytes[at + 1] === QUESTION || startsWith(bytes, at, '<!--'))) {
      at = markupEnd(source, at) - 1
      if (at < 0) break
    }
  }
  return -1
}

export function endsName(byte: number): boolean {
  return isSpace(byte) || byte === GREATER || byte === SLASH
}

/** The next place of a tag's start, such as `<row`, where the name is not the start of a longer one. */
export function findTag(bytes: Buffer, tag: Uint8Array, from: number): number {
  let at = bytes.indexOf(tag, from)
  while (at >= 0 && !endsName(bytes[at + tag.length])) at = bytes.indexOf(tag, at + 1)
  return at
}
