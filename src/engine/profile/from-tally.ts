import { type ColumnType, isNumeric, isTemporal } from '../../contract/columns.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { OrderedSummary } from './ordered.ts'
import { MostCommon, NO_STATISTICS } from './summary.ts'

function orderedProfile(
  tally: Map<number | string, number>,
  type: ColumnType,
  rowCount: number,
): ColumnProfile {
  const keys = Float64Array.from(tally.keys() as Iterable<number>).sort()
  const finite = keys.filter(Number.isFinite)
  const count = keys.reduce((sum, key) => sum + (Number.isNaN(key) ? 0 : tally.get(key)!), 0)
  const summary = new OrderedSummary(type, {
    count,
    finite: finite.length > 0 ? [finite[0], finite.at(-1)!] : null,
  })
  for (const key of keys) summary.add(key, tally.get(key)!)
  return summary.finish(rowCount)
}

/** Moves surrogates above the rest, so that texts sort by code point, as they do in a query. */
function sortable(text: string): string {
  return text.replace(/[\ud800-\uffff]/g, (unit) =>
    String.fromCharCode(unit.charCodeAt(0) + (unit < '\ue000' ? 0x2000 : -0x800)),
  )
}

/** A profile from the value counts that an ingest kept. Its texts are all short. */
export function profileOfTally(
  tally: Map<number | string, number>,
  type: ColumnType,
  rowCount: number,
): ColumnProfile {
  if (isNumeric(type) || isTemporal(type)) return orderedProfile(tally, type, rowCount)
  const entries = [...tally]
    .map(([key, count]) => ({ value: type.kind === 'boolean' ? String(key === 1) : String(key), count }))
    .map((entry) => ({ ...entry, order: sortable(entry.value) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
  const top = new MostCommon<string>()
  let [present, longest] = [0, 0]
  for (const { value, count } of entries) {
    top.add(value, count)
    present += count
    if (value.length > longest) longest = Math.max(longest, [...value].length)
  }
  return {
    ...NO_STATISTICS,
    nulls: rowCount - present,
    distinct: entries.length,
    min: entries[0]?.value ?? null,
    max: entries.at(-1)?.value ?? null,
    longest: type.kind === 'text' && present > 0 ? longest : null,
    top: top.entries,
  }
}
