import { IntList } from '../../columns/int-list.ts'
import type { Unescape } from '../../columns/values.ts'
import type { Padded } from '../../text/search.ts'
import { Sink } from '../../text/sink.ts'
import type { CellLayout } from './layout.ts'

// Columns of known dumps whose text is not the source's own.

export type Derivation = 'presence' | 'length' | 'tags'

/** Its bounds are in `text`, where each cell starts one byte early so that empty text differs from none. */
export interface Derived extends CellLayout {
  text: Padded
}

export const takeDerivedText: Unescape = ({ view }, start, end, sink) => {
  sink.copy(view, start + 1, end)
  return false
}

const TAG_MARKS = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number('<>|'.includes(String.fromCharCode(byte))),
)
const [derivedText, unescaped] = [new Sink(), new Sink()]

class Builder {
  private readonly bounds = new IntList()

  constructor() {
    derivedText.length = 0
  }

  /** Adds the text that `write` appends, or with none a missing cell. */
  add(write?: () => void): void {
    this.bounds.push(derivedText.length)
    if (write) {
      derivedText.reserve(32)
      derivedText.length++
      write()
    }
    this.bounds.push(derivedText.length)
  }

  addWord(word: string | null): void {
    this.add(
      word === null
        ? undefined
        : () => void (derivedText.length += derivedText.bytes.write(word, derivedText.length, 'latin1')),
    )
  }

  finish(lists: Int32Array[]): Derived {
    return {
      bounds: this.bounds.items.subarray(0, this.bounds.length),
      lists,
      text: { bytes: derivedText.written(), view: derivedText.view },
    }
  }
}

/** Calls `visit` with each cell's text in `unescaped`, or with false for a missing one. */
function eachText(
  { bounds }: CellLayout,
  read: (start: number, end: number, sink: Sink) => void,
  visit: (isPresent: boolean) => void,
): void {
  for (let at = 0; at < bounds.length; at += 2) {
    unescaped.length = 0
    if (bounds[at + 1] > bounds[at]) read(bounds[at], bounds[at + 1], unescaped)
    visit(bounds[at + 1] > bounds[at])
  }
}

export type ReadText = Parameters<typeof eachText>[1]

/** True or false for each row, as `<minor/>` means. Null for a row that `isRow` denies. */
export function presence(
  layout: CellLayout | null,
  rowCount: number,
  isRow: (row: number) => boolean,
): Derived {
  const builder = new Builder()
  for (let row = 0; row < rowCount; row++) {
    const isThere =
      layout !== null &&
      (layout.lists.length > 0
        ? layout.lists[0][row] > 0
        : layout.bounds[row * 2 + 1] > layout.bounds[row * 2])
    builder.addWord(isRow(row) ? String(isThere) : null)
  }
  return builder.finish([])
}

/** Each text's length in bytes of UTF-8. */
export function lengths(layout: CellLayout, read: ReadText): Derived {
  const builder = new Builder()
  eachText(layout, read, (isPresent) => builder.addWord(isPresent ? String(unescaped.length) : null))
  return builder.finish(layout.lists)
}

/** `<a><b>` or `|a|b|` as a list. */
export function tagLists(layout: CellLayout, read: ReadText): Derived {
  const builder = new Builder()
  const sizes = new IntList()
  eachText(layout, read, () => {
    const { bytes, view, length } = unescaped
    let count = 0
    for (let start = 0, end = 0; end <= length; end++) {
      if (end < length && !TAG_MARKS[bytes[end]]) continue
      if (end > start) builder.add(() => derivedText.copy(view, start, end))
      if (end > start) count++
      start = end + 1
    }
    sizes.push(count)
  })
  return builder.finish([...layout.lists, sizes.items.slice(0, sizes.length)])
}
