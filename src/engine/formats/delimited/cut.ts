import { CR } from '../../text/search.ts'
import type { Dialect } from './row.ts'

const MOST_QUOTES_TRIED = 4096
/** A quote further back than this is taken to be closed. A cut is only a guess, and most text has none to find. */
const REACH = 1 << 20

/**
 * The end of the last line that is outside quotes. A quote between an ordinary character and a separator cannot
 * open a field, so what follows it is outside quotes, and counting need only start there.
 */
export function cutDelimited(bytes: Buffer, { delimiter, quote, lineEnd }: Dialect): number {
  const hasQuotes = quote >= 0 && bytes.includes(quote, -REACH)
  const separates = (byte: number): boolean => byte === delimiter || byte === lineEnd || byte === CR
  let cut = bytes.lastIndexOf(lineEnd)
  for (let attempt = 0; hasQuotes && cut > 0 && attempt < MOST_QUOTES_TRIED; attempt++) {
    let [at, opening, inside] = [cut, -1, false]
    for (; attempt < MOST_QUOTES_TRIED; attempt++) {
      at = at > 0 ? bytes.lastIndexOf(quote, at - 1) : -1
      if (
        at < 0 ||
        (at > 0 && separates(bytes[at + 1]) && !separates(bytes[at - 1]) && bytes[at - 1] !== quote)
      )
        break
      inside = !inside
      if (inside && (at === 0 || separates(bytes[at - 1])) && opening < 0) opening = at
    }
    if (!inside || opening <= 0) break
    const earlier = bytes.lastIndexOf(lineEnd, opening)
    if (earlier < 0) break
    cut = earlier
  }
  return cut < 0 ? bytes.length : cut + 1
}
