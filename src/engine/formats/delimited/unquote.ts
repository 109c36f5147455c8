import type { Unescape } from '../../columns/values.ts'
import { countByte, findByte, type Padded, SPACE } from '../../text/search.ts'
import type { Sink } from '../../text/sink.ts'
import { BACKSLASH, type Dialect } from './row.ts'

/** Appends what lies between a field's quotes. False if they turn out to be text. */
type Inside = (source: Padded, start: number, end: number, sink: Sink, quote: number) => boolean

const withDoubledQuotes: Inside = (source, start, end, sink, quote) => {
  const { bytes, view } = source
  // Each search ends at the closing quote at the latest.
  for (let from = start + 1, strays = 0; from < end - 1;) {
    const at = findByte(source, from, quote)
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
    sink.copy(view, from, Math.min(at + 1, end - 1))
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
