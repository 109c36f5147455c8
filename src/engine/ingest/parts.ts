import type { ColumnType } from '../../contract/columns.ts'
import type { Scan } from '../formats/text-format.ts'
import { shortened } from '../text/words.ts'
import type { ScannedChunk } from './scanned-chunk.ts'
import { MAX_LISTED_PADDED } from './table.ts'

const LISTED_CHARACTERS = 2000

/** One file's share of a chunk. Lines count from 0, at the chunk's start. */
export interface Part {
  line: number
  rows: number
  paddedCount: number
  /** The first short rows. `row` counts from the part's first. */
  padded: { line: number; row: number; text: string }[]
  /** Filled in only where the chunk holds several files. */
  kinds: Map<string, ColumnType['kind']>
}

/** The first row at or after each offset, and then the number of rows. */
export function rowBounds({ rowStarts }: Scan, starts: number[]): number[] {
  let row = 0
  const bounds = starts.map((start) => {
    while (row < rowStarts.length && rowStarts.items[row] < start) row++
    return row
  })
  return [...bounds, rowStarts.length]
}

/** Whether a quote that one file left open has joined its last row to the next file. */
export function runsAcross({ rowEnds, setAside }: Scan, starts: number[], bounds: number[]): boolean {
  return starts.some(
    (start, part) =>
      (bounds[part] > 0 && rowEnds.items[bounds[part] - 1] > start) ||
      (part > 0 && setAside.some((row) => row.start < start && row.end > start)),
  )
}

export function partsOfChunk(chunk: ScannedChunk, starts: number[], bounds: number[]): Part[] {
  const { padded = [], rowStarts, rowEnds } = chunk.scan
  let next = 0
  return starts.map((start, part) => {
    const first = next
    while (next < padded.length && padded[next] < bounds[part + 1]) next++
    return {
      line: chunk.lineAt(start),
      rows: bounds[part + 1] - bounds[part],
      paddedCount: next - first,
      padded: padded.slice(first, Math.min(next, first + MAX_LISTED_PADDED)).map((row) => ({
        line: chunk.lineAt(rowStarts.items[row]),
        row: row - bounds[part],
        text: shortened(chunk.rawText(rowStarts.items[row], rowEnds.items[row]), LISTED_CHARACTERS),
      })),
      kinds: new Map(),
    }
  })
}
