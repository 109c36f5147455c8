import type { Unescape } from '../../columns/values.ts'
import { countByte, firstOfEight, inEveryByte, type Padded, SPACE, zeroBytes } from '../../text/search.ts'
import type { Sink } from '../../text/sink.ts'
import { BACKSLASH, type Dialect } from './row.ts'

/** Appends what lies between a field's quotes. False if they turn out to be text. */
type Inside = (source: Padded, start: number, end: number, sink: Sink, quote: number) => boolean

/** Appends the text up to the next quote, which there must be, and that quote. Gives its place. */
function copyToQuote(view: DataView, from: number, quotes: number, sink: Sink): number {
  const out = sink.view
  const shift = (sink.length - from) | 0
  for (let at = from | 0; ; at = (at + 8) | 0) {
    const low = view.getInt32(at, true)
    const high = view.getInt32((at + 4) | 0, true)
    out.setInt32((at + shift) | 0, low, true)
    out.setInt32((at + shift + 4) | 0, high, true)
    const inLow = zeroBytes(low ^ quotes) & 0x80808080
    const inHigh = zeroBytes(high ^ quotes) & 0x80808080
    if ((inLow | inHigh) === 0) continue
    at = (at + firstOfEight(inLow, inHigh)) | 0
    sink.length = (at + shift + 1) | 0
    return at
  }
}

const withDoubledQuotes: Inside = ({ bytes, view }, start, end, sink, quote) => {
  sink.reserve(end - start)
  // Each search ends at the closing quote at the latest.
  for (let from = start + 1, strays = 0; from < end - 1;) {
    const at = copyToQuote(view, from, inEveryByte(quote), sink)
    const isDoubled = at + 1 < end && bytes[at + 1] === quote
    // In `"A" and "B"` the first stray quote closes a word, so the outer ones are text too.
    if (
      !isDoubled &&
      at < end - 1 &&
      strays++ === 0 &&
      bytes[at - 1] !== SPACE &&
      countByte(bytes, at, end, quote) % 2 === 1
    )
      return false
    if (at === end - 1) sink.length--
    from = at + (isDoubled ? 2 : 1)
  }
  return true
}

const withBackslashes: Inside = ({ bytes, view }, start, end, sink, quote) => {
  let from = start + 1
  for (let at = from; at < end - 2; at++) {
    const byte = bytes[at]
    if ((byte !== BACKSLASH && byte !== quote) || (bytes[at + 1] !== quote && bytes[at + 1] !== byte))
      continue
    sink.copy(view, from, at)
    from = ++at
  }
  sink.copy(view, from, end - 1)
  return true
}

export function unquoter({ quote, escapes }: Dialect): Unescape {
  const appendInside = escapes ? withBackslashes : withDoubledQuotes
  return (source, start, end, sink) => {
    const { bytes, view } = source
    if (bytes[start] === quote) {
      const written = sink.length
      let closed = end
      while (closed > start && bytes[closed - 1] === SPACE) closed--
      if (
        closed - start > 1 &&
        bytes[closed - 1] === quote &&
        appendInside(source, start, closed, sink, quote)
      )
        return true
      sink.length = written
    }
    sink.copy(view, start, end)
    return false
  }
}
