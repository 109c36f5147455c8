import type { DataType } from '../../../contract/data-type.ts'
import { appendAscii } from '../../text/append.ts'
import { withEra } from '../../text/days.ts'
import { inEveryByte, wordOf } from '../../text/search.ts'
import type { Sink } from '../../text/sink.ts'
import { putDelimitedText } from '../../vectors/delimited-text.ts'
import { putJsonText } from '../../vectors/json-text.ts'
import { ISO_TIMES, jsonValue, type Spell, spellerOf, type TimeStyle } from '../../vectors/spell.ts'
import { speller } from '../../vectors/value-texts.ts'
import { type Vector, viewOf } from '../../vectors/vector.ts'
import { QUOTE } from '../json/tokens.ts'

/** How a format spells a line of plain values. Each agrees with what DuckDB writes for it. */
export interface LineStyle {
  /** What comes before a column's value. */
  lead(name: string, isFirst: boolean): string
  missing: string
  /** What ends a line, as `wordOf` gives it. */
  end: number
  endBytes: number
  /** Smaller floats have an exponent. */
  leastPlainFloat: number
  speller(type: DataType, vector: Vector, sink: Sink): Spell
  /** Writes UTF-8 with any quotes, and gives the place after it. */
  putText(to: DataView, at: number, from: DataView, start: number, end: number): number
}

/** DuckDB, and so the grid, takes the largest counts for infinities. */
function farTime(text: string, count: number | bigint): string {
  const last = typeof count === 'number' ? 2 ** 31 - 1 : 2n ** 63n - 1n
  if (count === last || count === -last) return count === last ? 'infinity' : '-infinity'
  return withEra(text)
}

const JSON_TIMES: TimeStyle = { ...ISO_TIMES, far: farTime }
const DELIMITED_TIMES: TimeStyle = { between: ' ', utc: '+00', far: farTime }

const JSON_LINES: LineStyle = {
  lead: (name, isFirst) => `${isFirst ? '{' : ','}${JSON.stringify(name)}:`,
  missing: 'null',
  end: wordOf('}\n'),
  endBytes: 2,
  leastPlainFloat: 0,
  speller: (type, vector, sink) => jsonValue(type, vector, sink, JSON_TIMES),
  putText(to, at, from, start, end) {
    to.setUint8(at, QUOTE)
    const last = putJsonText(to, (at + 1) | 0, from, start, end)
    to.setUint8(last, QUOTE)
    return (last + 1) | 0
  },
}

const PLAIN_FLOATS = { least: 1e-4, limit: 1e16 }

function spellFloats(type: DataType, vector: Vector, sink: Sink): Spell {
  const plainly = spellerOf(type, vector, sink)
  const shortest = speller(type, vector)
  // The bounds are on the shortest spelling, so a 32-bit float is held to the nearest ones that it can be.
  const nearest = type.kind === 'float' && type.bits === 32 ? Math.fround : Number
  const [least, limit] = [nearest(PLAIN_FLOATS.least), nearest(PLAIN_FLOATS.limit)]
  return (index) => {
    const size = Math.abs(vector.values[index] as number)
    if (size === 0 || (size >= least && size < limit)) return plainly(index)
    const text = Number(shortest(index))
      .toExponential()
      .replace(/(?<=e[+-])\d$/, '0$&')
    appendAscii(sink, text.replace('Infinity', 'inf').toLowerCase())
  }
}

function delimited(delimiter: string): LineStyle {
  const delimiters = inEveryByte(delimiter.charCodeAt(0))
  const putText: LineStyle['putText'] = (to, at, from, start, end) =>
    putDelimitedText(to, at, from, start, end, delimiters)
  function spellTexts({ values, offsets, codes }: Vector, sink: Sink): Spell {
    const view = viewOf(values)
    return (index) => {
      const entry = codes ? codes[index] : index
      const [start, end] = [offsets![entry], offsets![entry + 1]]
      sink.reserve(2 * (end - start + 1))
      sink.length = putText(sink.view, sink.length, view, start, end)
    }
  }
  return {
    lead: (_, isFirst) => (isFirst ? '' : delimiter),
    missing: '',
    end: wordOf('\n'),
    endBytes: 1,
    leastPlainFloat: PLAIN_FLOATS.least,
    speller(type, vector, sink) {
      if (type.kind === 'text') return spellTexts(vector, sink)
      return type.kind === 'float'
        ? spellFloats(type, vector, sink)
        : spellerOf(type, vector, sink, DELIMITED_TIMES)
    },
    putText,
  }
}

export const LINE_STYLES = { jsonl: JSON_LINES, csv: delimited(','), tsv: delimited('\t') }

export type LineFormatName = keyof typeof LINE_STYLES
