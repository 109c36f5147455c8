import { unfilled } from '../columns/arena.ts'
import { Cells } from '../columns/cells.ts'
import type { Sink } from '../text/sink.ts'

/** Finds the repeats among texts, which are first copied into `padded`. The result is in the arena. */
export function cellsOfTexts(bytes: Uint8Array, offsets: Int32Array, padded: Sink): Cells {
  padded.length = 0
  padded.append(bytes.subarray(0, offsets.at(-1)))
  const bounds = unfilled(Int32Array, offsets.length)
  bounds.set(offsets)
  const cells = new Cells(padded.view, offsets.length - 1, true, !padded.written().includes(0xff))
  cells.append(bounds, 0, 1, 0, offsets.length - 1)
  return cells
}
