import { type Level, repeats } from '../columns/nesting.ts'
import { valueText } from '../columns/values.ts'
import type { ExaminedColumn } from './scanned-chunk.ts'

type Holder = Record<string | number, unknown>

const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown }
const BARE = /^(-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?|true|false)$/i

function shownValue(
  { cells, values, circumstances }: ExaminedColumn,
  cell: number,
  maxBytes: number,
): unknown {
  const entry = cells.codes ? cells.codes[cell] : cell
  if (values.lengths[entry] < 0) return null
  const text = valueText(values, entry, maxBytes)
  return circumstances.quotesText && !values.quoted[entry] && BARE.test(text) ? rawJSON(text) : text
}

/** Puts a leaf's values into `rows`, which hold the other leaves' by name. */
export function placeValues(rows: Holder[], column: ExaminedColumn, path: Level[], maxBytes: number): void {
  const { count, depth, repetitions, definitions } = column.nesting!
  const items = new Int32Array(path.length + 1)
  for (let at = 0, cell = 0; at < count; at++) {
    items[repetitions[at]]++
    items.fill(1, repetitions[at] + 1)
    let holder = rows[items[0] - 1]
    if (!holder) return
    for (let level = 0, listDepth = 0; level <= definitions[at]; level++) {
      if (repeats(path[level].id)) continue
      const place = path[level].name ?? items[++listDepth] - 1
      if (level === depth) holder[place] = shownValue(column, cell++, maxBytes)
      else if (level === definitions[at]) holder[place] ??= null
      else holder = (holder[place] ??= repeats(path[level + 1].id) ? [] : Object.create(null)) as Holder
    }
  }
}
