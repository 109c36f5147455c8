import { unfilled } from '../columns/arena.ts'
import { Cells } from '../columns/cells.ts'
import type { Sink } from '../text/sink.ts'

/** If so many values hold next to no repeat, the column has too many different ones for a dictionary. */
export const SAMPLE_VALUES = 4096
export const MOSTLY_DIFFERENT = 0.98

/**
 * Finds the repeats among texts, which are first copied into `padded`. The result is in the arena. They may be the
 * entries of a dictionary, which stand for `valueCount` values.
 */
export function cellsOfTexts(
  bytes: Uint8Array,
  offsets: Int32Array,
  valueCount: number,
  padded: Sink,
): Cells {
  padded.length = 0
  padded.append(bytes.subarray(0, offsets.at(-1)))
  const bounds = unfilled(Int32Array, offsets.length)
  bounds.set(offsets)
  const [count, lacksFill] = [offsets.length - 1, !padded.written().includes(0xff)]
  const cellsOf = (length: number, shareEntries: boolean): Cells => {
    const cells = new Cells(padded.view, length, shareEntries, lacksFill)
    cells.append(bounds, 0, 1, 0, length)
    return cells
  }
  const isVaried =
    count > Math.max(4 * SAMPLE_VALUES, valueCount / 2) &&
    cellsOf(SAMPLE_VALUES, true).entryCount > SAMPLE_VALUES * MOSTLY_DIFFERENT
  return cellsOf(count, !isVaried)
}
