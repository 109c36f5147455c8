import { LIMITS } from '../../../contract/limits.ts'
import type { Unescape } from '../../columns/values.ts'
import { CR, firstMarked, inEveryByte, LF, type Padded, SPACE, TAB, wordOf } from '../../text/search.ts'
import type { Sink } from '../../text/sink.ts'
import { builtInReference, entityLimit } from './entities.ts'
import {
  AMPERSAND,
  BANG,
  CDATA_END,
  CDATA_START,
  GREATER,
  LESS,
  markupEnd,
  QUESTION,
  SLASH,
  startsWith,
} from './markup.ts'

const [LT, GT, AMP, QUOT, QUOT_END, HEX_LF] = ['&lt;', '&gt;', 'amp;', '&quo', 'uot;', '#xA;'].map(wordOf)
const [QUOTE] = Buffer.from('"')
const [AMPERSANDS, LESSES, RETURNS, ONES] = [AMPERSAND, LESS, CR, 1].map(inEveryByte)
const REFERENCE = /^&([^\s&;<]+);/
/** UTF-16 halves written as two references, as some exporters do. */
const SURROGATE_PAIR = /^&(#xD[89AB]\w\w|#5[56]\d{3});&(#xD[C-F]\w\w|#5[67]\d{3});/i
const LONGEST_REFERENCE = 80

/**
 * Copies text a word at a time, and with it the references that make up nearly all of those in real dumps.
 * Stops at anything else that needs thought. In an attribute, tabs and line feeds do too.
 */
function copyRun(view: DataView, at: number, end: number, sink: Sink, inAttribute: boolean): number {
  const out = sink.view
  // A byte is marked if it is below `floor` once XORed with `control`.
  const control = inAttribute ? 0 : RETURNS
  const floor = inAttribute ? inEveryByte(CR + 1) : ONES
  let to = sink.length | 0
  while (at < end) {
    const text = view.getInt32(at, true)
    out.setInt32(to, text, true)
    const marks =
      (((text ^ AMPERSANDS) - ONES) | 0 | (((text ^ LESSES) - ONES) | 0) | (((text ^ control) - floor) | 0)) &
      ~text &
      0x80808080
    if (marks === 0) {
      at = (at + 4) | 0
      to = (to + 4) | 0
      continue
    }
    const plain = firstMarked(marks)
    at = (at + plain) | 0
    to = (to + plain) | 0
    if (at >= end) break
    const start = view.getInt32(at, true)
    if (start === LT || start === GT) {
      out.setUint8(to++, start === LT ? LESS : GREATER)
      at = (at + 4) | 0
    } else if (start === QUOT && view.getInt32(at + 2, true) === QUOT_END) {
      out.setUint8(to++, QUOTE)
      at = (at + 6) | 0
    } else {
      const name = view.getInt32(at + 1, true)
      if ((start & 0xff) !== AMPERSAND || (name !== HEX_LF && name !== AMP)) break
      out.setUint8(to++, name === AMP ? AMPERSAND : LF)
      at = (at + 5) | 0
    }
  }
  sink.length = to - Math.max(0, at - end)
  return at
}

/** Passes over markup inside text: a comment, or a whole child element. CDATA is copied. */
function takeMarkup(source: Padded, at: number, sink: Sink): number {
  const { bytes } = source
  let depth = 0
  do {
    const start = bytes.indexOf(LESS, at)
    at = markupEnd(source, start)
    if (depth === 0 && startsWith(bytes, start, CDATA_START)) {
      const content = bytes.subarray(start + CDATA_START.length, at - CDATA_END.length)
      sink.append(content.includes(CR) ? Buffer.from(content.toString().replace(/\r\n?/g, '\n')) : content)
    } else if (bytes[start + 1] === SLASH) depth--
    else if (bytes[start + 1] !== BANG && bytes[start + 1] !== QUESTION && bytes[at - 2] !== SLASH) depth++
  } while (depth > 0)
  return at
}

/**
 * A cell's range starts one byte early, at the quote or the `>` before its text. That tells an attribute from an
 * element, and empty text from an absent value. A reference that nothing defines stays as it is written.
 */
export function xmlUnescaper(entities: Map<string, string>, chunkBytes: number): Unescape {
  let allowance = LIMITS.entityGrowth * Math.max(chunkBytes, LIMITS.entityBytes)

  function takeReference(bytes: Buffer, at: number, end: number, sink: Sink): number {
    const text = bytes.toString('utf8', at, Math.min(end, at + LONGEST_REFERENCE))
    const match = SURROGATE_PAIR.exec(text) ?? REFERENCE.exec(text)
    const value =
      match &&
      (entities.get(match[1]) ?? builtInReference(match[1])?.concat(builtInReference(match[2] ?? '') ?? ''))
    if (!match || typeof value !== 'string' || !value.isWellFormed()) {
      sink.bytes[sink.length++] = AMPERSAND
      return at + 1
    }
    if ((allowance -= value.length) < 0)
      throw entityLimit(`Its entities make it over ${LIMITS.entityGrowth} times as large`)
    sink.reserve(value.length * 3)
    sink.length += sink.bytes.write(value, sink.length)
    return at + Buffer.byteLength(match[0])
  }

  return (source, start, end, sink) => {
    const { bytes, view } = source
    const inAttribute = bytes[start] !== GREATER
    for (let at = start + 1; ;) {
      sink.reserve(end - at)
      at = copyRun(view, at, end, sink, inAttribute)
      if (at >= end) return false
      const byte = bytes[at]
      if (byte === AMPERSAND) at = takeReference(bytes, at, end, sink)
      else if (byte === LESS && !inAttribute) at = takeMarkup(source, at, sink)
      else {
        // XML reads every line end as LF, and in an attribute reads that and a tab as a space.
        at += byte === CR && bytes[at + 1] === LF ? 2 : 1
        const breaks = byte === CR || byte === LF || byte === TAB
        sink.bytes[sink.length++] = breaks ? (inAttribute ? SPACE : LF) : byte
      }
    }
  }
}
