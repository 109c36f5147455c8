import { asDamage } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { Recycled } from '../../vectors/recycled.ts'
import { NO_VALUES, type Vector, wordsOf } from '../../vectors/vector.ts'
import { type ParquetSlice, placeOfChunk, unevenPages } from './read.ts'
import { cutShort, isOneRunOfOnes, readHybrid } from './read-hybrid.ts'
import { logicalValues } from './read-logical.ts'
import { pagesOf, type UnpackedPage } from './read-pages.ts'
import type { Node } from './read-schema.ts'
import { countFrom, isByDictionary, notInDictionary, readCodes, valueReader } from './read-values.ts'

/** Some rows of a column that is not nested. It is valid until the next is asked for. */
export interface FlatPage {
  /** For each row, one more than the number of its value, or 0 if it has none. */
  entries: Int32Array
  /** The page's own, or a dictionary, which is then the same object for all its pages. */
  values: Vector
  /** How many rows draw on `values`, at most. */
  reach: number
}

/** A column's memory, which it takes over from row group to row group. */
export class ColumnMemory {
  readonly chunk = new Recycled(0)
  readonly page = new Recycled(0)
}

const BOOLEANS: Vector = { length: 2, present: null, children: [], values: Uint8Array.of(0, 1) }

function vectorOf({ type, element }: Node, page: UnpackedPage, length: number, memory: Recycled): Vector {
  const reader = valueReader(element, length, page.values.length, memory.allocate)
  if (length > 0) reader.add(page, length)
  return { length, present: null, children: [], ...logicalValues(type, element, reader.finish()) }
}

function raiseCodes(entries: Int32Array, count: number, size: number): void {
  for (let index = 0; index < count; index++) if (entries[index]++ >>> 0 >= size) notInDictionary()
}

/** Moves the first `count` entries to the rows that are present, from the back and without a branch. */
function spread(entries: Int32Array, count: number, present: Int32Array): void {
  for (let row = entries.length - 1, next = count - 1; row > next; row--) {
    entries[row] = entries[next & ~(next >> 31)] & ((0 - present[row]) | 0)
    next -= present[row]
  }
}

function sumOf(levels: Int32Array): number {
  let sum = 0
  for (let index = 0; index < levels.length; index++) sum = (sum + (levels[index] &= 1)) | 0
  return sum
}

/** `groupRows` is the number of rows that share the dictionary. */
function flatPage(
  node: Node,
  page: UnpackedPage,
  dictionary: Vector,
  groupRows: number,
  memory: Recycled,
): FlatPage {
  const ints = (): Int32Array => wordsOf(memory.allocate(4 * page.count))
  const present = node.presentLevel > 0 && !isOneRunOfOnes(page.definitions, page.count) ? ints() : null
  if (present) readHybrid(page.definitions, 1, present)
  const count = present ? sumOf(present) : page.count
  const entries = ints()
  const isCoded = isByDictionary(page.encoding)
  const values = isCoded ? dictionary : vectorOf(node, page, count, memory)
  const isBoolean = !isCoded && node.type.kind === 'boolean'
  if (isBoolean) entries.set(values.values as Uint8Array)
  else if (isCoded && count > 0) readCodes(page, entries.subarray(0, count))
  if (isCoded || isBoolean) raiseCodes(entries, count, isBoolean ? 2 : dictionary.length)
  else countFrom(1, entries.subarray(0, count))
  if (present) spread(entries, count, present)
  return { entries, values: isBoolean ? BOOLEANS : values, reach: isCoded || isBoolean ? groupRows : count }
}

/** Decodes a page at a time, so that the values are still in cache when they are used. */
export function* flatPages(
  file: SeekableFile,
  node: Node,
  slice: ParquetSlice,
  memory: ColumnMemory,
): Generator<FlatPage> {
  const has = { repetitions: false, definitions: node.presentLevel > 0 }
  for (const [index, group] of slice.chunks.entries()) {
    const { start, length, codec, levelCount } = group[node.leaf]
    let dictionary: Vector = {
      length: 0,
      present: null,
      children: [],
      values: NO_VALUES,
      offsets: new Int32Array(1),
    }
    let left = levelCount
    try {
      const chunk = file.read(start, length, memory.chunk.start())
      for (const page of pagesOf(chunk, codec, has, memory.page.start())) {
        if (page.isDictionary) {
          if (page.count > page.values.length) throw cutShort()
          dictionary = vectorOf(node, { ...page, encoding: 'PLAIN' }, page.count, memory.chunk)
        } else if (page.count !== 0) {
          if (!(page.count > 0 && (left -= page.count) >= 0)) throw unevenPages()
          yield flatPage(node, page, dictionary, levelCount, memory.page)
          if (left === 0) break
        }
        memory.page.start()
      }
      if (left !== 0) throw unevenPages()
    } catch (error) {
      throw asDamage(error, file.name, placeOfChunk(node, slice.firstGroup + index))
    }
  }
}
