import type { Anatomy, ChunkAnatomy } from '../../contract/anatomy.ts'
import type { ColumnSummary } from '../../contract/inspect.ts'
import { type Key, keyOf } from './keys.ts'

function total(counts: (number | null)[]): number | null {
  return counts.includes(null) ? null : counts.reduce<number>((sum, count) => sum + count!, 0)
}

function extreme(column: Anatomy['columns'][0], chunks: ChunkAnatomy[], side: 'min' | 'max'): string | null {
  if (chunks.length === 1) return chunks[0][side]
  let best: { key: Key; text: string } | undefined
  for (const { [side]: text } of column.hasOwnOrder ? [] : chunks) {
    const key = text === null ? undefined : keyOf(column.type, text)
    if (key === undefined) return null
    if (!best || (side === 'min' ? key < best.key : key > best.key)) best = { key, text: text! }
  }
  return best?.text ?? null
}

export function columnSummaries({ columns, groups }: Anatomy): ColumnSummary[] {
  return columns.map((column, place) => {
    const chunks = groups.map(({ chunks }) => chunks[place])
    // Within a list, nulls are counted among the items and not the rows.
    const filled = chunks.filter(
      ({ nulls, min }, group) =>
        min !== null ||
        (groups[group].rows !== 0 && (column.path.length > 1 || nulls !== groups[group].rows)),
    )
    return {
      path: column.path,
      bytes: total(chunks.map(({ bytes }) => bytes))!,
      unpackedBytes: total(chunks.map(({ unpackedBytes }) => unpackedBytes)),
      encodings: [...new Set(chunks.flatMap(({ encodings }) => encodings))],
      min: extreme(column, filled, 'min'),
      max: extreme(column, filled, 'max'),
      nulls: total(chunks.map(({ nulls }) => nulls)),
    }
  })
}
