// A string's cell runs from its opening quote to just before its closing one, which keeps short codes to one word.

import { appendText, type RawText, type Unescape } from '../../columns/values.ts'
import { firstMarked, isSpace } from '../../text/search.ts'
import { Sink } from '../../text/sink.ts'
import { arePair, ESCAPED, isSurrogate, QUOTE, specialBytes, stringEnd, unitAt } from './tokens.ts'

/** Gives the place after the character. */
function writeUtf8(out: DataView, to: number, point: number): number {
  const length = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4
  let rest = point
  for (let at = to + length - 1; at > to; at--, rest >>= 6) out.setUint8(at, 0x80 | (rest & 0x3f))
  out.setUint8(to, length === 1 ? rest : (0xf00 >> length) | rest)
  return to + length
}

/** Half of a surrogate pair is no character, so its escape stays as it is written. */
function copyString(view: DataView, from: number, end: number, sink: Sink): void {
  const out = sink.view
  let to = sink.length | 0
  let at = from | 0
  while (at < end) {
    const first = view.getInt32(at, true)
    const second = view.getInt32((at + 4) | 0, true)
    out.setInt32(to, first, true)
    out.setInt32((to + 4) | 0, second, true)
    const marks = specialBytes(first)
    const later = specialBytes(second)
    if ((marks | later) === 0) {
      at = (at + 8) | 0
      to = (to + 8) | 0
      continue
    }
    const plain = marks === 0 ? 4 + firstMarked(later) : firstMarked(marks)
    at = (at + plain) | 0
    to = (to + plain) | 0
    if (at >= end) break
    const byte = ESCAPED[view.getUint8(at + 1)]
    if (byte !== 0) {
      out.setUint8(to++, byte)
      at = (at + 2) | 0
      continue
    }
    const unit = unitAt(view, at)
    const low = isSurrogate(unit) && at + 6 < end ? unitAt(view, at + 6) : -1
    if (arePair(unit, low)) {
      to = writeUtf8(out, to, 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff))
      at = (at + 12) | 0
    } else if (isSurrogate(unit)) {
      at = (at + 1) | 0
      to = (to + 1) | 0
    } else {
      to = writeUtf8(out, to, unit)
      at = (at + 6) | 0
    }
  }
  sink.length = to - (at - end)
}

export const unescapeScalar: Unescape = ({ view }, start, end, sink) => {
  if (view.getUint8(start) !== QUOTE) {
    sink.copy(view, start, end)
    return false
  }
  sink.reserve(end - start)
  copyString(view, start + 1, end, sink)
  return true
}

/** Keeps any value as JSON, without the space between its parts. */
export const compactJson: Unescape = ({ bytes, view }, start, end, sink) => {
  let kept = start
  if (bytes[start] === QUOTE) {
    sink.copy(view, start, end)
    sink.bytes[sink.length++] = QUOTE
    return false
  }
  for (let at = start; at < end;) {
    if (bytes[at] === QUOTE) at = stringEnd(view, at, end)
    else if (!isSpace(bytes[at++])) continue
    else {
      sink.copy(view, kept, at - 1)
      kept = at
    }
  }
  sink.copy(view, kept, end)
  return false
}

const keyText = new Sink()

/** The text of the string from `start` to `end`, quotes included. */
export function keyAt(
  { bytes, view, decoder }: Omit<RawText, 'unescape'>,
  start: number,
  end: number,
): string {
  keyText.length = 0
  appendText({ bytes, view, decoder, unescape: unescapeScalar }, start, end - 1, keyText)
  return keyText.written().toString()
}
