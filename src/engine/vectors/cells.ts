import { unfilled } from '../columns/arena.ts'
import { Cells } from '../columns/cells.ts'
import type { Sink } from '../text/sink.ts'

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
  const count = offsets.length - 1
  const cells = new Cells(padded.view, count, true, !padded.written().includes(0xff))
  if (count > valueCount / 2) cells.givingUpEarly(count)
  cells.append(bounds, 0, 1, 0, count)
  return cells
}
