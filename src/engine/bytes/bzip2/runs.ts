// The outermost step of bzip2: four equal bytes are followed by a count of further ones.
import { MAX_BLOCK, PADDING } from './format.ts'

/** Ordinary blocks expand to less. One of nothing but runs gives 46 MB, and takes several slices. */
export const SLICE_BYTES = 4 << 20
/** Five bytes of text can give 259. */
const MAX_GROWTH = 52
const BYTES_PER_CALL = 1 << 11

/** Where `expandRuns` takes its input from. */
export const blockText = new Uint8Array(MAX_BLOCK + PADDING)
const slice = new Uint8Array(SLICE_BYTES)
const memory = {
  text: blockText,
  textWords: new DataView(blockText.buffer),
  sliceWords: new DataView(slice.buffer),
}
const at = { text: 0, slice: 0 }

/** Copies a word at a time, and tests all four of its bytes at once for being the start of a run. */
function expandSome(stop: number, length: number): void {
  const { text, textWords, sliceWords } = memory
  let from = at.text | 0
  let to = at.slice | 0
  while (from < stop) {
    const word = textWords.getInt32(from, true)
    const next = textWords.getInt32((from + 4) | 0, true)
    sliceWords.setInt32(to, word, true)
    const differences =
      (word ^ ((word >>> 8) | (next << 24))) |
      (word ^ ((word >>> 16) | (next << 16))) |
      (word ^ ((word >>> 24) | (next << 8)))
    // The lowest set bit marks the first zero byte.
    const starts = (differences - 0x01010101) & ~differences & 0x80808080
    if (starts === 0) {
      from = (from + 4) | 0
      to = (to + 4) | 0
      continue
    }
    const before = (31 - Math.clz32(starts & -starts)) >> 3
    from += before
    to += before
    const repeated = Math.imul(text[from], 0x01010101)
    const end = to + 4 + (from + 4 < length ? text[from + 4] : 0)
    sliceWords.setInt32(to, repeated)
    sliceWords.setInt32(to + 4, repeated)
    for (to += 8; to < end; to += 4) sliceWords.setInt32(to, repeated)
    // What looks like a run in or across the end of the text has no count byte to drop.
    to = from + 4 < length ? end : end + 1
    from += 5
  }
  at.text = from
  at.slice = to
}

/** Expands `blockText` from `start` while the slice has room. The next call overwrites `bytes`. */
export function expandRuns(start: number, length: number): { bytes: Uint8Array; next: number } {
  at.text = start
  at.slice = 0
  while (at.text < length && at.slice + (BYTES_PER_CALL + PADDING) * MAX_GROWTH < SLICE_BYTES) {
    expandSome(Math.min(at.text + BYTES_PER_CALL, length), length)
  }
  const next = Math.min(at.text, length)
  return { bytes: slice.subarray(0, at.slice - (at.text - next)), next }
}
