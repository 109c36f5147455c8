import type { Nesting } from '../../columns/nesting.ts'
import type { Sink } from '../../text/sink.ts'
import { bitWidth, roomToPack, writePacked, writeRun } from './hybrid.ts'

/** In a version 1 data page, each kind of level follows its length in bytes. */
export function writeLevels(sink: Sink, write: () => void): void {
  sink.reserve(4)
  const start = (sink.length += 4)
  write()
  sink.view.setInt32(start - 4, sink.length - start, true)
}

/** For `count` rows that are all missing, or, in a column that is no list, all present. */
export function writeUniformLevels(sink: Sink, count: number, listDepth: number, present: boolean): void {
  if (listDepth > 0) writeLevels(sink, () => writeRun(sink, 0, count, bitWidth(listDepth)))
  writeLevels(sink, () => writeRun(sink, present ? 1 : 0, count, bitWidth(2 * listDepth + 1)))
}

export function writeFlatLevels(sink: Sink, present: Uint16Array, count: number): void {
  writeLevels(sink, () => writePacked(sink, present, count, 1))
}

/** `present` says which slots have a value. It may be left out if all do, or none. */
export function writeNestedLevels(
  sink: Sink,
  nesting: Nesting,
  presentCount: number,
  present?: Uint16Array,
): void {
  const { count, depth, listDepth } = nesting
  const width = bitWidth(depth + 1)
  if (listDepth > 0)
    writeLevels(sink, () => writePacked(sink, nesting.repetitions, count, bitWidth(listDepth)))
  if (presentCount === count) return writeLevels(sink, () => writeRun(sink, depth + 1, count, width))
  const above = nesting.definitions
  const definitions = presentCount === 0 ? above : roomToPack(count)
  for (let at = 0, slot = 0; presentCount > 0 && at < count; at++) {
    const level = above[at]
    definitions[at] = level < depth ? level : level + (present ? present[slot++] : 1)
  }
  writeLevels(sink, () => writePacked(sink, definitions, count, width))
}

/**
 * `lists[0]` has each row's number of items, `lists[1]` each of those items' number, and so on down to the cells.
 * A row in which no cell is written at all is missing. Gives the number of levels.
 */
export function writeListLevels(
  sink: Sink,
  lists: Int32Array[],
  present: Uint16Array,
  isWritten: (cell: number) => boolean,
): number {
  const depth = lists.length
  const capacity = lists.reduce((sum, sizes) => sum + sizes.length, present.length)
  const [repetitions, definitions] = [roomToPack(capacity), roomToPack(capacity)]
  const next = new Int32Array(depth + 1)
  let [count, anyWritten] = [0, false]

  function visit(level: number, repetition: number): void {
    const index = next[level]++
    const size = level < depth ? lists[level][index] : 0
    for (let item = 0; item < size; item++) visit(level + 1, item === 0 ? repetition : level + 1)
    if (size > 0) return
    anyWritten ||= level === depth && isWritten(index)
    repetitions[count] = repetition
    definitions[count++] = 2 * level + (level === depth ? present[index] : 0)
  }

  for (let row = 0; row < lists[0].length; row++) {
    const first = count
    anyWritten = false
    visit(0, 0)
    if (anyWritten) continue
    definitions[first] = 0
    count = first + 1
  }
  writeLevels(sink, () => writePacked(sink, repetitions, count, bitWidth(depth)))
  writeLevels(sink, () => writePacked(sink, definitions, count, bitWidth(2 * depth + 1)))
  return count
}
